import ExcelJS from 'exceljs';
import { columnName } from '../formats/sheet.js';
import type { PlannedTask } from '../plan/plan.js';
import { type Form, NOT_SAID } from '../protocol/form.js';
import type { ReferenceSource } from './schema.js';

const MISSING = 'NA';
const LISTS_SHEET = 'Choices';
const SPARE_ROWS = 200;
const HEADER_ROW = 2;
const FONT = { name: 'Calibri', size: 11 };

interface TemplateColumn {
  header: string;
  /** Stands above the header. */
  target?: string;
  choices?: (string | number)[];
}

/** An empty workbook with a sheet for each task and form, and the sources that read it. */
export async function buildTemplate(
  file: string,
  tasks: PlannedTask[],
  raters: string[],
): Promise<{ bytes: Buffer; sources: ReferenceSource[] }> {
  const workbook = new ExcelJS.Workbook();
  const sources: ReferenceSource[] = [];
  const lists: (string | number)[][] = [];
  for (const { name: task, protocol, recordings } of tasks) {
    const hasVisits = recordings.some(({ recording }) => recording.visit !== '');
    for (const form of protocol.forms) {
      const own = recordings.filter((planned) => planned.form.name === form.name);
      if (own.length === 0 && protocol.forms.length > 1) continue;
      const sheet = workbook.addWorksheet(sheetName(`${task} ${form.name}`, workbook));
      const keys = ['ID', ...(hasVisits ? ['Visit'] : []), 'Rater'];
      const rows = own.flatMap(({ recording }) =>
        raters.map((rater) => [recording.participant, ...(hasVisits ? [recording.visit] : []), rater]),
      );
      fillSheet(sheet, keys, rows, columnsOf(form), lists);
      const visit = hasVisits ? 'Visit' : undefined;
      sources.push({ file, sheet: sheet.name, task, participant: 'ID', visit, rater: 'Rater', ...keysOf(form) });
    }
  }
  // A drop-down typed in place is limited to 255 characters, and splits at commas.
  const choices = workbook.addWorksheet(LISTS_SHEET, { state: 'hidden' });
  lists.forEach((list, index) => (choices.getColumn(index + 1).values = list));
  return { bytes: Buffer.from(await workbook.xlsx.writeBuffer()), sources };
}

function columnsOf(form: Form): TemplateColumn[] {
  if (form.items.length === 0) return form.scores.map(({ name }) => ({ header: totalHeader(name) }));
  const codes = Object.entries(codesOf(form)).map(([code, meaning]) => (typeof meaning === 'number' ? meaning : code));
  return form.items.flatMap(({ number, target, practice }) => [
    { header: `Item ${number}`, target: practice ? `${target} (practice)` : target, choices: [...codes, MISSING] },
    ...form.facets.map(({ name, values }) => ({
      header: `Item ${number} ${name}`,
      choices: values.map((it) => it.name),
    })),
  ]);
}

function keysOf(form: Form): Partial<ReferenceSource> {
  const missing = [MISSING];
  if (form.items.length === 0) {
    return { totals: Object.fromEntries(form.scores.map(({ name }) => [name, totalHeader(name)])), missing };
  }
  const facets = Object.fromEntries(form.facets.map(({ name }) => [name, `Item {n} ${name}`]));
  return { items: 'Item {n}', facets: form.facets.length > 0 ? facets : undefined, values: codesOf(form), missing };
}

/** Points are quicker to type, and serve where they tell the labels apart. */
function codesOf({ labels, shape }: Form): Record<string, string | number> {
  const all = shape === 'list' ? [...labels.filter(({ points }) => points > 0), { name: NOT_SAID, points: 0 }] : labels;
  const areDistinct = new Set(all.map(({ points }) => points)).size === all.length;
  return Object.fromEntries(all.map(({ name, points }) => (areDistinct ? points : name)).map((code) => [code, code]));
}

function totalHeader(score: string): string {
  return `Score: ${score}`;
}

function fillSheet(
  sheet: ExcelJS.Worksheet,
  keys: string[],
  rows: string[][],
  columns: TemplateColumn[],
  lists: (string | number)[][],
): void {
  sheet.columns = [
    ...keys.map(() => ({ width: 12, style: { numFmt: '@' } })),
    ...columns.map(({ header, target = '', choices = [] }) => {
      const longest = Math.max(header.length, Math.min(target.length, 18), ...choices.map((it) => String(it).length));
      return { width: longest + 3, style: { alignment: { horizontal: 'center' as const } } };
    }),
  ];
  const targets = sheet.addRow([...keys.map(() => null), ...columns.map(({ target }) => target ?? null)]);
  targets.font = { ...FONT, italic: true };
  targets.alignment = { wrapText: true, horizontal: 'center', vertical: 'bottom' };
  sheet.addRow([...keys, ...columns.map(({ header }) => header)]).font = { ...FONT, bold: true };
  sheet.addRows(rows);
  sheet.views = [{ state: 'frozen', xSplit: keys.length, ySplit: HEADER_ROW }];

  const { dataValidations } = sheet as unknown as { dataValidations: { add(range: string, rule: object): void } };
  for (const [index, { choices }] of columns.entries()) {
    const name = columnName(keys.length + index);
    const [first, last] = [`${name}${HEADER_ROW + 1}`, `${name}${HEADER_ROW + rows.length + SPARE_ROWS}`];
    const rule = choices
      ? { type: 'list', formulae: [rangeOf(choices, lists)], error: 'Choose from the list.' }
      : {
          type: 'custom',
          formulae: [`OR(ISNUMBER(${first}),${first}="${MISSING}")`],
          error: `Type a number or ${MISSING}.`,
        };
    dataValidations.add(`${first}:${last}`, { ...rule, allowBlank: true, showErrorMessage: true });
  }
}

function rangeOf(choices: (string | number)[], lists: (string | number)[][]): string {
  const known = lists.findIndex((list) => JSON.stringify(list) === JSON.stringify(choices));
  const column = columnName(known >= 0 ? known : lists.push(choices) - 1);
  return `'${LISTS_SHEET}'!$${column}$1:$${column}$${choices.length}`;
}

/** Excel takes 31 characters, not all punctuation, and not "History". */
function sheetName(wanted: string, { worksheets }: ExcelJS.Workbook): string {
  const base =
    wanted
      .replace(/[\\/?*[\]:'{}]/g, ' ')
      .trim()
      .slice(0, 27)
      .trim() || 'Task';
  const taken = new Set(['History', LISTS_SHEET, ...worksheets.map(({ name }) => name)].map((it) => it.toLowerCase()));
  let name = base;
  for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${base} ${count}`;
  return name;
}
