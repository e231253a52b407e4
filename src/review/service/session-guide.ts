import { sortBy } from 'es-toolkit/array/sortBy';
import { coversSession, hasArtifact } from '../../metadata/records.js';
import type { Store } from '../../metadata/store.js';
import type { Recording } from '../../study/recording.js';
import type { Study } from '../../study/study.js';
import { renderView } from '../../views/render.js';
import { proposeCuts } from './propose-cuts.js';
import type { SessionGuide, SessionTranscript } from './sessions.js';

/** What a frozen transcript of the whole session can tell whoever marks it. `rows` are those of its recording. */
export function guideTo(study: Study, store: Store, rows: Recording[], tasks: string[]): SessionGuide {
  const openings = tasks.map((task) => ({
    task,
    openings: [study.protocolSources.get(task)?.written.opening ?? []].flat(),
  }));
  const transcript = bestTranscript(study, store, rows);
  return {
    transcript,
    proposals: transcript ? proposeCuts(transcript.passages, openings) : [],
    withoutOpening: openings.filter((it) => it.openings.length === 0).map(({ task }) => task),
  };
}

/** One with times, and a person's before a recogniser's. */
function bestTranscript(study: Study, store: Store, rows: Recording[]): SessionTranscript | undefined {
  const latestFirst = rows.toSorted((a, b) => b.take - a.take);
  const frozen = Object.entries(study.file.asr).flatMap(([asr, { human, speakers }]) => {
    const records = latestFirst.flatMap((row) => store.readFreeze(row, asr) ?? []);
    const record = records.filter(hasArtifact).find(coversSession);
    if (!record) return [];
    const choice = { view: 'native', omit: [], speakers } as const;
    const { passages } = renderView(record.outcome.transcriptFormat, store.readArtifact(record), choice);
    return { asr, passages, human, isTimed: passages.some(({ start }) => typeof start === 'number') };
  });
  const [best] = sortBy(frozen, [({ isTimed }) => Number(!isTimed), ({ human }) => Number(!human)]);
  return best && { asr: best.asr, passages: best.passages };
}
