import { mapValues } from 'es-toolkit/object/mapValues';
import { EvidenceError, type Problem } from '../errors.js';
import { Inventory } from '../metadata/inventory.js';
import { isHashName, recordPath } from '../metadata/layout.js';
import type { RecordFiles } from '../metadata/record-files.js';
import { type CallIdentity, callRecordSchema } from '../metadata/records.js';
import { briefOf } from '../protocol/brief.js';
import { type Algorithm, algorithmSchema, LATEST_ALGORITHM } from '../stage2-score/baselines/algorithm.js';
import type { Study } from '../study/study.js';
import type { ProviderSettings } from '../study/study-file.js';
import { defineScorer } from './providers.js';

/**
 * The study's scorers, where each baseline that names no `algorithm` has that of its stored results. So they stand, and
 * calls still to make are answered as they were.
 */
export function withStoredAlgorithms(study: Study, files: RecordFiles): Record<string, ProviderSettings> {
  return mapValues(study.file.scorers, (settings, name) => {
    if ('algorithm' in settings || !mayHaveResults(study, settings)) return settings;
    return { ...settings, algorithm: storedAlgorithm(files, name) };
  });
}

/** Tells of each baseline that runs an earlier version of the matcher, and how to take the latest. */
export function earlierAlgorithms(study: Study, scorers: Iterable<{ name: string; algorithm?: number }>): Problem[] {
  return [...scorers].flatMap(({ name, algorithm = LATEST_ALGORITHM }): Problem | [] => {
    if (algorithm === LATEST_ALGORITHM) return [];
    return {
      severity: 'warning',
      code: 'baseline-mended',
      ...study.locate('scorers', name),
      message: `"${name}" keeps to algorithm ${algorithm}, for its stored results and its new calls. A mended one exists.`,
      cure: `To take it, add \`algorithm: ${LATEST_ALGORITHM}\` to this scorer and run \`earwitness score\`; its figures may change.`,
    };
  });
}

/** Only a baseline that can judge some task has any. Looking for results where there are none reads every record. */
function mayHaveResults({ protocols }: Study, settings: ProviderSettings): boolean {
  if (!defineScorer(settings).baseline) return false;
  const earliest = { ...settings, algorithm: 1 };
  const scorer = defineScorer(earliest);
  const forms = [...protocols.values()].flatMap((protocol) => protocol.forms);
  return forms.some((form) => !scorer.cannotJudge?.(briefOf(form), form.labels));
}

/** The earliest among the calls of the first participant who has any by this scorer. */
function storedAlgorithm(files: RecordFiles, scorer: string): Algorithm | undefined {
  const inventory = new Inventory(files);
  for (const folderName of inventory.folders) {
    const ids = inventory.names(folderName, 'calls').filter(isHashName);
    const identities = ids.flatMap((id) => identityIn(files, recordPath(folderName, 'calls', id)) ?? []);
    const own = identities.filter(({ cell }) => cell.scorer === scorer);
    const [earliest] = own.flatMap(({ settings }) => algorithmSchema.safeParse(settings.algorithm).data ?? []).sort();
    if (earliest) return earliest;
  }
  return undefined;
}

/** A damaged record is reported by the command that needs it, and must not keep `verify` or `withdraw` from starting. */
function identityIn(files: RecordFiles, file: string): CallIdentity | undefined {
  try {
    return files.read(file, callRecordSchema)?.identity;
  } catch (error) {
    if (error instanceof EvidenceError) return undefined;
    throw error;
  }
}
