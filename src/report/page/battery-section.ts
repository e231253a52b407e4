import { counted, listed, whole } from '../../wording/figures.js';
import { countOf } from '../featured.js';
import type { ReportBattery } from '../report.js';
import { html, type HtmlContent } from './html.js';
import { bullets, htmlTable } from './parts.js';

/** What a battery is made of, and what leaves its totals open. */
export function batteryIntroduction(battery: ReportBattery): HtmlContent {
  const { formulas, gaps } = battery.account;
  const rows = formulas.map(({ score, words }) => [score, words]);
  return [
    html`<p>${describeBattery(battery)}</p>`,
    htmlTable({ label: `${battery.task}: its scores`, header: ['Score', 'Worked out as'], rows, prose: true }),
    gaps.length > 0 && [html`<p>These are unresolved, and never counted as zero:</p>`, bullets(gaps)],
  ];
}

function describeBattery(battery: ReportBattery): string {
  const { task, protocol, account, recordings, participants } = battery;
  const { tolerance, scores, repeats } = battery.outcomes;
  const referenced = countOf(battery, 'R');
  return [
    protocol.name !== task && `${protocol.name}.`,
    `A battery of ${listed(account.members)}: ${counted(recordings, 'visit')} of ${counted(participants, 'participant')}.`,
    `A visit’s “${scores[0]}” agrees where it ${tolerance ? `is within ${tolerance} of` : 'equals'} the reference.`,
    `The reference is a workbook’s own total for ${counted(account.typed, 'visit')}, and is worked out from the clinicians’ scores of the tasks for ${whole(referenced - account.typed)}.`,
    'It makes no calls of its own.',
    repeats > 1 && 'Figures use the first repeat, except for repeatability.',
  ]
    .filter(Boolean)
    .join(' ');
}
