import { readFileSync } from 'node:fs';
import { uniq } from 'es-toolkit/array/uniq';
import { sha256 } from '../artifacts/hash.js';
import type { Plan, PlannedTask } from '../plan/plan.js';
import type { Form } from '../protocol/form.js';
import { packagePath } from '../runtime/package.js';
import { DEFAULT_PROMPT } from '../study/study.js';
import { listed } from '../wording/figures.js';

/** The templates that earlier releases shipped, which studies keep. */
const EARLIER_TEMPLATES = ['fc8aca0212eef4d778ac0a1f4c09c64fb7587c0fea674f52ecedd19660de8b0c'];

/** Shorter numbers are in most protocols, as items and seconds. */
const TOO_COMMON_FOR_AN_ID = /^\d{1,3}$/;

/**
 * The ways by which a reference score could have reached a scorer, as clauses that name nobody. Earwitness puts none
 * into a prompt, but it cannot vouch for what the study wrote there.
 */
export function blindingDoubts({ conditions, scorers, tasks }: Plan): string[] {
  const current = sha256(readFileSync(packagePath('templates', DEFAULT_PROMPT), 'utf8').replaceAll('\r\n', '\n'));
  const shipped = [current, ...EARLIER_TEMPLATES];
  const isTemplateRead = scorers.some(({ baseline }) => !baseline);
  const ownTemplates = conditions.filter(({ promptSha256 }) => isTemplateRead && !shipped.includes(promptSha256));
  const files = uniq(ownTemplates.map(({ promptFile }) => promptFile));
  const columns = uniq(tasks.flatMap(({ protocol }) => protocol.context));
  const naming = tasks.filter(namesParticipant).map(({ name }) => name);
  const taught = tasks.filter(({ protocol }) => isTemplateRead && protocol.forms.some(({ examples }) => examples));
  return [
    files.length > 0 && `the study wrote or edited the prompt template (${listed(files)})`,
    columns.length > 0 && `prompts hold the cohort’s ${listed(columns)}`,
    taught.length > 0 && `the protocol of ${listed(taught.map(({ name }) => name))} has worked examples`,
    naming.length > 0 && `the protocol of ${listed(naming)} names a participant`,
  ].filter((doubt) => doubt !== false);
}

function namesParticipant({ protocol, recordings }: PlannedTask): boolean {
  const spaced = (text: string): string => ` ${text.replace(/[^\p{L}\p{N}]+/gu, ' ').trim()} `;
  const wording = spaced(protocol.forms.flatMap(freeTextOf).join(' '));
  const ids = uniq(recordings.map(({ recording }) => recording.participant));
  return ids.some((id) => !TOO_COMMON_FOR_AN_ID.test(id) && wording.includes(spaced(id)));
}

function freeTextOf({ guidance, labels, facets, items }: Form): string[] {
  const meanings = [...labels, ...facets, ...facets.flatMap(({ values }) => values)].map(({ meaning }) => meaning);
  return [guidance, ...meanings, ...items.flatMap(({ note = '', stimulus = '' }) => [note, stimulus])];
}
