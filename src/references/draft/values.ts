import { uniq } from 'es-toolkit/array/uniq';
import { numberOf } from '../../formats/numbers.js';
import { headerKey } from '../../formats/sheet.js';
import type { Protocol } from '../../protocol/protocol.js';
import { allowedPoints } from '../coding.js';
import { checkboxOf } from '../layouts/redcap.js';
import { FILL_IN, type ReferenceSource } from '../schema.js';
import { isUsualMissing } from './likeness.js';
import type { Found, Survey, SurveyedColumn } from './survey.js';

/** Lists every value that the score cells hold. Only numbers that are all among the protocol's points are proposed as such. */
export function draftCoding(
  { keys, scored }: Found,
  survey: Survey,
  protocol: Protocol | undefined,
): Pick<ReferenceSource, 'values' | 'missing'> {
  const seen = uniq(scored.flatMap(({ cells }) => cells.filter(({ kind }) => !kind).map(({ text }) => text))).sort();
  const isTotals = keys.items === undefined && keys.item === undefined;
  const missing = uniq([...seen.filter(isUsualMissing), ...missingBoxes(scored, survey)]);
  const codes = isTotals ? [] : seen.filter((value) => !missing.includes(value));
  const form = protocol?.forms[0];
  const numbers = new Map(codes.map((text) => [text, numberOf({ text })]));
  const arePoints = [...numbers.values()].every(
    (it) => typeof it !== 'number' || (form && allowedPoints(form).includes(it)),
  );
  const meaningOf = (code: string): string | number => {
    const number = numbers.get(code);
    if (typeof number === 'number' && arePoints) return number;
    return form?.labels.find(({ name }) => headerKey(name) === headerKey(code))?.name ?? FILL_IN;
  };
  return {
    values: codes.length > 0 ? Object.fromEntries(codes.map((code) => [code, meaningOf(code)])) : undefined,
    missing: missing.length > 0 ? missing : undefined,
  };
}

/** REDCap gives a code such as 99 a checkbox of its own, beside those of the items. */
function missingBoxes(scored: SurveyedColumn[], { columns }: Survey): string[] {
  const fields = new Set(scored.flatMap(({ header }) => checkboxOf(header)?.field ?? []));
  const boxes = columns.flatMap(({ header }) => checkboxOf(header) ?? []).filter(({ field }) => fields.has(field));
  const choices = boxes.map(({ choice }) => choice);
  return choices.filter((choice) => isUsualMissing(choice) && (Number(choice) < 0 || Number(choice) > choices.length));
}
