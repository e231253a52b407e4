import { uniq } from 'es-toolkit/array/uniq';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import { type JsonObject, sha256OfValue } from '../../artifacts/hash.js';
import { Inventory } from '../../metadata/inventory.js';
import { freezePath, recordFolderPath, STUDY_FOLDERS } from '../../metadata/layout.js';
import { pendingRecordSchema } from '../../metadata/records.js';
import type { Store } from '../../metadata/store.js';
import { otherLanguageOf } from '../../metadata/versions.js';
import type { Resources } from '../../runtime/attempt.js';
import { selects } from '../../study/filters.js';
import { counted, listed, whole } from '../../wording/figures.js';
import type { Outcomes } from '../outcomes/outcomes.js';
import { type AuditFinding, type Example, finding, replyExample } from './findings.js';

/** What the records say of one ASR system or scorer. */
interface System {
  name: string;
  /** Two names with one model may well take the same memory. */
  model: string;
  /** By language, since a service may keep a model for each; then by version. */
  versions: Map<string, Map<string, Example>>;
  peak?: { bytes: number; example: Example };
}

/** A model version that changed under one name, and one resource figure under the names of different models. */
export function systemFindings(outcomes: Outcomes, store: Store): AuditFinding[] {
  const systems = systemsOf(outcomes, store);
  const changes = systems.flatMap(({ name, versions }) =>
    [...versions.values()]
      .filter((seen) => seen.size > 1)
      .map((seen) => {
        const message = `${seen.size} model versions answered for ${name}, and its figures mix them: ${listed([...seen.keys()])}.`;
        return finding('model-version-changed', message, { examples: [...seen.values()] });
      }),
  );
  const shared = uniq(systems.flatMap(({ peak }) => peak?.bytes ?? [])).flatMap((bytes) => {
    const alike = systems.filter(({ peak }) => peak?.bytes === bytes);
    const models = alike.map(({ model, versions }) => [
      model,
      ...[...versions.values()].flatMap((seen) => [...seen.keys()]),
    ]);
    if (uniq(models.map(String)).length < 2) return [];
    const message = `${listed(alike.map(({ name }) => name))} are different models, yet each reports a peak of exactly ${whole(bytes)} bytes.`;
    return finding('identical-resources', message, { examples: alike.flatMap(({ peak }) => peak?.example ?? []) });
  });
  return [...changes, ...heldFindings(outcomes, store), ...shared];
}

function systemsOf({ plan, tasks }: Outcomes, store: Store): System[] {
  const blank = ({ name, settings }: { name: string; settings: JsonObject }): [string, System] => [
    name,
    { name, model: sha256OfValue([settings.provider ?? null, settings.model ?? settings]), versions: new Map() },
  ];
  const [asr, scorers] = [new Map(plan.asr.map(blank)), new Map(plan.scorers.map(blank))];
  for (const row of tasks.flatMap(({ recordings }) => recordings)) {
    for (const found of row.evidence) {
      if (found.state !== 'frozen') continue;
      const example = (): Example => ({
        recording: found.record.recording,
        file: freezePath(row.recording, found.asr),
      });
      note(asr.get(found.asr), found.record, example, otherLanguageOf(found.record));
    }
    for (const { cell, calls } of row.results) {
      for (const call of calls) {
        if (call.summary) note(scorers.get(cell.scorer), call.summary, () => replyExample(row, cell, call));
      }
    }
  }
  for (const server of store.readServers()) {
    note(scorers.get(server.scorer), { modelVersion: null, resources: server }, () => ({
      file: STUDY_FOLDERS.servers,
    }));
  }
  return [...asr.values(), ...scorers.values()];
}

/** A system that is not in the plan is passed over. */
function note(
  system: System | undefined,
  { modelVersion, resources }: { modelVersion: string | null; resources?: Resources },
  example: () => Example,
  language = '',
): void {
  if (!system) return;
  const seen = system.versions.get(language) ?? new Map<string, Example>();
  system.versions.set(language, seen);
  if (modelVersion !== null && !seen.has(modelVersion)) seen.set(modelVersion, { ...example(), note: modelVersion });
  const bytes = resources?.peakMemoryBytes ?? 0;
  if (bytes > (system.peak?.bytes ?? 0)) system.peak = { bytes, example: example() };
}

/** Replies from a new version that the user has neither accepted nor rejected. */
function heldFindings({ plan }: Outcomes, { files }: Store): AuditFinding[] {
  const inventory = new Inventory(files);
  const held = [...inventory.folders].flatMap((folder) =>
    inventory.names(folder, 'held').flatMap((name) => {
      const file = `${recordFolderPath(folder, 'held')}/${name}.json`;
      const record = files.read(file, pendingRecordSchema)?.record;
      if (!record) return [];
      const [system, filter] =
        record.kind === 'call' ? [record.identity.cell.scorer, plan.filters.scorer] : [record.asr, plan.filters.asr];
      return selects(filter, system) ? [{ system, file }] : [];
    }),
  );
  return uniqBy(held, ({ system }) => system).map(({ system: name, file }) => {
    const own = held.filter(({ system }) => system === name);
    const message = `Another model version now answers for ${name}: ${counted(own.length, 'reply is', 'replies are')} held aside, in no figure.`;
    return finding('model-version-changed', message, { examples: [{ file }] });
  });
}
