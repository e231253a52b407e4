import { memoize } from 'es-toolkit/function/memoize';
import type { Store } from '../../metadata/store.js';
import { type Evidence, viewOfFrozen } from '../../plan/plan.js';
import type { RecordingOutcomes } from '../outcomes/outcomes.js';
import type { SecondsOf } from './workload.js';

/** A recording is as long as its cut, or else as the audio that was decoded, or else as a transcript's times span. */
export function lengthsIn(store: Store): SecondsOf {
  return memoize(({ recording, evidence }: RecordingOutcomes): number | undefined => {
    // The audio of a row that is a section of a transcript is the whole session's.
    const audioEnd = recording.section === undefined ? evidence.map(decodedEnd).find(Boolean) : undefined;
    const { start = 0, end = audioEnd } = recording;
    if (end !== undefined) return end - start;
    for (const found of evidence) {
      const seconds = spokenSeconds(store, found);
      if (seconds) return seconds;
    }
    return undefined;
  });
}

function decodedEnd(evidence: Evidence): number | undefined {
  if (evidence.state !== 'frozen') return undefined;
  const { source, decoded } = evidence.record;
  return source.kind === 'audio' && decoded ? (source.start ?? 0) + decoded.seconds : undefined;
}

function spokenSeconds(store: Store, evidence: Evidence): number | undefined {
  if (evidence.state !== 'frozen' || evidence.record.outcome.transcriptFormat === 'text') return undefined;
  const { passages } = viewOfFrozen(evidence, store.readArtifact(evidence.record), { view: 'native', omit: [] });
  const times = passages.flatMap(({ start, end }) => [start ?? [], end ?? []].flat());
  return times.length > 0 ? times.reduce((a, b) => Math.max(a, b)) - times.reduce((a, b) => Math.min(a, b)) : undefined;
}
