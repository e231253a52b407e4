import { uniq } from 'es-toolkit/array/uniq';
import { mapValues } from 'es-toolkit/object/mapValues';
import { omit } from 'es-toolkit/object/omit';
import { pick } from 'es-toolkit/object/pick';
import { type JsonObject, sha256OfValue } from '../artifacts/hash.js';
import type { LockContent } from '../metadata/lock.js';
import type { RecordFiles } from '../metadata/record-files.js';
import { jsonObject } from '../metadata/records.js';
import { type PinnedVersions, readPinnedVersions } from '../metadata/versions.js';
import type { Form } from '../protocol/form.js';
import type { Protocol } from '../protocol/protocol.js';
import type { AsrSystem } from '../stage1-acquire/provider.js';
import type { Questions } from '../stage2-score/question.js';
import type { Scorer } from '../stage2-score/scorer.js';
import type { ProtocolSource } from '../study/protocol-file.js';
import { type Study, STUDY_FILE } from '../study/study.js';

/** As much of an open study as a lock is made from. */
export interface Lockable {
  study: Study;
  store: { files: RecordFiles };
  asr: ReadonlyMap<string, AsrSystem>;
  scorers: ReadonlyMap<string, Scorer>;
  questionsOn: (form: Form) => Questions;
}

/**
 * All that a lock fixes, but for the settings in references.yaml, which planning never opens. A prompt or a protocol
 * may quote a participant, and a lock outlasts a withdrawal, so it holds their hashes alone.
 */
export function lockContentOf(opened: Lockable): LockContent {
  const { study } = opened;
  const { file, conditions, prompts } = study;
  return {
    protocols: byName(study.protocols, (protocol, task) => protocolContent(protocol, study.protocolSources.get(task))),
    conditions: byName(
      conditions.map((condition) => [condition.name, condition]),
      ({ view, omit, asr, itemsPerCall, promptFile }) => ({
        view,
        omit,
        asr,
        itemsPerCall,
        prompt: sha256OfValue(prompts.get(promptFile)),
      }),
    ),
    asr: byName(opened.asr, (system) => ({ ...system.identity, ...pick(system, ['human', 'speakers', 'covers']) })),
    scorers: byName(opened.scorers, (scorer) => scorerContent(opened, scorer)),
    batteries: byName(
      study.batteries.map((battery) => [battery.name, battery]),
      ({ name, protocol }) => ({ scores: file.batteries?.[name]?.scores, order: protocol.scoreNames }),
    ),
    use: byName(study.use ?? [], (system) => system),
    analysis: byName([[STUDY_FILE, file]], () => pick(file, ['repeats', 'subgroups', 'bands', 'validInput'])),
  };
}

/** The model versions that have answered for each of the study's systems, as it is now set. */
export function modelVersionsOf({ study, store, asr, scorers, questionsOn }: Lockable): PinnedVersions[] {
  const languages = uniq([undefined, ...study.recordings.map(({ language }) => language)]);
  const forms = [...study.protocols.values()].flatMap((protocol) => protocol.forms);
  return [
    ...[...asr.keys()].flatMap((name) => readPinnedVersions(store.files, 'asr', name, languages)),
    ...[...scorers].flatMap(([name, scorer]) => {
      const settings = forms.map((form) => questionsOn(form).settingsOf(scorer));
      return readPinnedVersions(store.files, 'scorers', name, settings);
    }),
  ];
}

/** Each key as it was read, so that comments and layout are free. A digest sorts keys, so their order is added. */
function protocolContent({ forms, scoreNames }: Protocol, source: ProtocolSource | undefined): object {
  const { written, tables } = source ?? {};
  const [{ labels, facets }] = forms;
  const names = (named: readonly { name: string }[]): string[] => named.map(({ name }) => name);
  return {
    // Only `mark` reads the opening.
    ...(written && mapValues(omit(written, ['opening']), (value) => sha256OfValue(value))),
    ...(tables?.size && { files: sha256OfValue(Object.fromEntries(tables)) }),
    order: [scoreNames, names(labels), names(facets), ...facets.map(({ values }) => names(values))],
  };
}

/** What a baseline takes from a protocol is locked with that protocol. */
function scorerContent({ study, questionsOn }: Lockable, scorer: Scorer): JsonObject {
  const [protocol] = study.protocols.values();
  if (!protocol) return {};
  const questions = questionsOn(protocol.forms[0]);
  const settings = questions.settingsOf(scorer);
  return scorer.baseline ? omit(settings, Object.keys(questions.brief.baseline)) : settings;
}

function byName<Value>(
  entries: Iterable<readonly [string, Value]>,
  contentOf: (value: Value, name: string) => object,
): Record<string, JsonObject> {
  return Object.fromEntries([...entries].map(([name, value]) => [name, jsonObject.parse(contentOf(value, name))]));
}
