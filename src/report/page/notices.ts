import { sumBy } from 'es-toolkit/math/sumBy';
import { counted, listed } from '../../wording/figures.js';
import { lockAlerts } from '../lock.js';
import type { Report } from '../report.js';

/** What no reader may miss. Each heads the page, and the Word and LaTeX files too. */
export function noticesOf(report: Report): string[] {
  const notices = [report.study.notice, describeUnfinished(report), report.filtered].flatMap((notice) => notice || []);
  return report.lock ? [...notices, ...lockAlerts(report.lock)] : notices;
}

function describeUnfinished({ tasks }: Report): string | undefined {
  const waiting = tasks.filter(({ callsToRun }) => callsToRun > 0);
  if (waiting.length === 0) return undefined;
  const calls = counted(
    sumBy(waiting, ({ callsToRun }) => callsToRun),
    'call is',
    'calls are',
  );
  return `Unfinished: ${calls} still to run, in ${listed(waiting.map(({ task }) => task))}. The figures will change.`;
}
