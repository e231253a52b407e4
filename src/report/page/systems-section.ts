import type { Condition } from '../../study/study.js';
import { describeSeal } from '../custody.js';
import { systemLabelsOf } from '../labels.js';
import type { Report } from '../report.js';
import { describeMachines, describeUse } from '../settings.js';
import { html, type HtmlContent } from './html.js';
import { bullets, htmlTable, stack } from './parts.js';

/** The settings, versions and hashes that Methods leaves to a supplement. */
export function systemsSection({ study, usage, seals }: Report): HtmlContent {
  const labels = systemLabelsOf(study);
  const systems = usage.map((system) => {
    const label = labels[system.stage].get(system.name);
    const kind = system.stage === 'asr' ? 'ASR system' : 'scorer';
    return [stack(label, label === system.name ? kind : `${kind} ${system.name}`), describeUse(system)];
  });
  const conditions = study.conditions.map((condition) => {
    return [
      condition.name,
      describeView(condition),
      stack(condition.promptFile, html`<code>${condition.promptSha256}</code>`),
    ];
  });
  const sealed = seals.map((seal) => html`${describeSeal(seal)}. Its SHA-256 is <code>${seal.digest}</code>.`);
  return [
    htmlTable({
      label: 'Systems',
      header: ['System', 'Settings and use'],
      rows: systems,
      prose: true,
      notes: [describeMachines(usage)],
    }),
    htmlTable({
      label: 'Conditions',
      header: ['Condition', 'View', 'Prompt template and its SHA-256'],
      rows: conditions,
      prose: true,
    }),
    html`<h3>Seals</h3>`,
    sealed.length > 0 ? bullets(sealed) : html`<p>The evidence has not been sealed.</p>`,
  ];
}

function describeView({ view, omit, asr, itemsPerCall }: Condition): string {
  const facts = [
    view,
    omit.length > 0 && `without ${omit.join(' or ')}`,
    asr && `for ${asr.join(', ')}`,
    itemsPerCall && `${itemsPerCall} items a call`,
  ];
  return facts.filter(Boolean).join('; ');
}
