import type { Fail, TimedLabel } from './timed-label.js';

/** Audacity writes the decimal mark of the computer's language. A hand-typed file may have spaces for tabs. */
const LINE =
  /^"?(\d+(?:[.,]\d*)?(?:e[-+]\d\d)?)"?[\t ;]+"?(\d+(?:[.,]\d*)?(?:e[-+]\d\d)?)"?(?:[\t;]\s*(.*)| +(?![\d.,]+\t)(.*))?$/i;
const COMMA_LINE = /^"?(\d+(?:\.\d*)?)"?, ?"?(\d+(?:\.\d*)?)"?,(.*)$/;

export function parseAudacity(text: string, fail: Fail): TimedLabel[] {
  const labels: TimedLabel[] = [];
  for (const [index, typed] of text.split('\n').entries()) {
    const line = typed.trim();
    // A line that starts with a backslash holds the frequency range of the label above it.
    if (!/[\p{L}\d]/u.test(line) || line.startsWith('\\')) continue;
    const [, start, end, afterTab, afterSpace] = LINE.exec(line) ?? COMMA_LINE.exec(line) ?? [];
    if (!start && labels.length === 0 && /^["#]*\s*\p{L}/u.test(line)) continue;
    if (!start || !end) return fail('This is not a label: a start and an end in seconds, then its text.', index + 1);
    const name = (afterTab ?? afterSpace ?? '').trim().replace(/^"(.*)"$/, '$1');
    labels.push({ text: name, start: Number(start.replace(',', '.')), end: Number(end.replace(',', '.')) });
  }
  return labels.length > 0 ? labels : fail('The file holds no labels.');
}
