import { numberOf } from '../../formats/numbers.js';
import { headerKey } from '../../formats/sheet.js';
import type { Protocol } from '../../protocol/protocol.js';
import { allowedPoints } from '../coding.js';
import { MISSING_DATA_CODES } from '../layouts/redcap.js';
import type { SurveyedColumn } from './survey.js';

const USUAL_MISSING = /^(n\/a|nd|nt|nan|null|missing|\.|-[1-9]|-?(88|9[5-9]|99[5-9]|888|777))$/i;
const VERDICT = /^((in)?correct[oae]?|right|wrong|error|pass(ed)?|fail(ed)?|richtig|falsch|[✓✔✗✘])$/;
const YES_OR_NO = /^(y(es)?|no?|true|false|(un)?checked|[+-])$/;
const SHORT_CODE = /^(-?\d{1,2}([.,][05])?|\D{1,3})$/;

const PLAIN_SCORE = /^(item )?(score|correct|points)$/;
const SCORE = /score|correct|points|mark|result|accura|\bacc\b|^key$|^value$/;
const ABOUT_A_SCORE = /\b(type|method|date|time|by|self|max\w*|cued?|rt|confidence)\b|remark/;

/** A few slips of the keyboard do not change what a column is. */
const MOST = 0.8;

/**
 * How much columns look like item scores, by their values and then their header; 0 for not at all. Words such as
 * "incorrect" outweigh any header but "Score". Ones and zeros count for less, since flags hold them too.
 */
export function scoreLikeness(header: string, columns: SurveyedColumn[], protocol: Protocol | undefined): number {
  const forms = protocol?.forms ?? [];
  const labels = new Set(forms.flatMap((form) => form.labels.map(({ name }) => headerKey(name))));
  const points: unknown[] = protocol ? forms.flatMap(allowedPoints) : [0, 1];
  const isVerdict = (text: string): boolean => labels.has(text) || VERDICT.test(text);
  const isPoints = (text: string): boolean => points.includes(numberOf({ text })) || YES_OR_NO.test(text);
  const byValues = mostlyHold(columns, isVerdict) ? 3.5 : mostlyHold(columns, isPoints) ? 1 : 0;

  const words = headerKey(header.replace(/(?<=[a-z])(?=[A-Z])|-/g, ' '));
  const namesScore = SCORE.test(words) && !ABOUT_A_SCORE.test(words);
  const mayBeCoded = byValues > 0 || mostlyHold(columns, (text) => SHORT_CODE.test(text));
  const byHeader = PLAIN_SCORE.test(words) ? (mayBeCoded ? 4 : 2) : namesScore ? (mayBeCoded ? 2 : 0.5) : 0;
  return byValues + byHeader - (byValues > 0 && ABOUT_A_SCORE.test(words) ? 0.25 : 0);
}

export function holdsVerdicts(column: SurveyedColumn): boolean {
  return mostlyHold([column], (text) => VERDICT.test(text));
}

/** An empty column may yet be filled with numbers. */
export function mayHoldNumbers(column: SurveyedColumn): boolean {
  return (
    column.values.length === 0 || column.cells.some((cell) => numberOf(cell) !== undefined || isUsualMissing(cell.text))
  );
}

/** Only where no target comes twice in a form does a target say which item is meant. */
export function holdsTargets(column: SurveyedColumn, protocol: Protocol | undefined): boolean {
  const forms = protocol?.forms.map(({ items }) => items.map(({ target }) => headerKey(target))) ?? [];
  const targets = new Set(forms.flat());
  return forms.every((form) => new Set(form).size === form.length) && mostlyHold([column], (text) => targets.has(text));
}

export function isUsualMissing(text: string): boolean {
  return USUAL_MISSING.test(text) || MISSING_DATA_CODES.has(text.toLowerCase());
}

function mostlyHold(columns: SurveyedColumn[], fits: (text: string) => boolean): boolean {
  const texts = columns.flatMap(({ cells }) => cells.map(({ text }) => text)).filter((text) => !isUsualMissing(text));
  return texts.length > 0 && texts.filter((text) => fits(headerKey(text))).length >= MOST * texts.length;
}
