import { extname } from 'node:path';
import type { BatchRequest } from '../../metadata/batches.js';
import { folderNameOf, gridPlaceOf } from '../../metadata/layout.js';
import { sortByKey } from '../../study/recording.js';
import type { ScoreJob, ScorerWork } from '../queue.js';
import type { BatchFormat, Question } from '../scorer.js';
import type { CustomIds } from './custom-ids.js';
import { type FileLimits, splitIntoFiles } from './split.js';

export interface PlannedBatchFile {
  file: string;
  scorer: string;
  lines: PlannedLine[];
}

/** A line is written out again when its file's turn comes, so that a large grid's prompts are never all in memory. */
interface PlannedLine {
  request: BatchRequest;
  bytes: number;
  write(): string;
}

/** Deals calls into files that are named after `file`. A service takes one model in a file, so each is one scorer's. */
export async function planBatchFiles(
  file: string,
  work: readonly ScorerWork[],
  ids: CustomIds,
  limits: FileLimits,
): Promise<PlannedBatchFile[]> {
  const planned: PlannedBatchFile[] = [];
  for (const { name, scorer, jobs } of work) {
    const format = await scorer.batchFormat?.();
    const lines = format ? jobs.map((job) => planLine(job, format, ids)) : [];
    // In the cohort's order, neighbouring lines would be one participant's.
    const shuffled = sortByKey(lines, ({ request }) => request.customId);
    for (const [index, some] of splitIntoFiles(shuffled, limits).entries()) {
      // Windows allows no colon in a file's name.
      const marks = [work.length > 1 && name.replaceAll(':', '_'), some.length < lines.length && index + 1];
      planned.push({ file: withMarks(file, marks), scorer: name, lines: some });
    }
  }
  return planned;
}

function planLine(job: ScoreJob, format: BatchFormat, ids: CustomIds): PlannedLine {
  const { identity, question, lock } = job.prepare();
  const customId = ids.of(job.id, identity);
  return {
    request: {
      customId,
      call: job.id,
      gridPlace: gridPlaceOf(identity),
      folder: folderNameOf(job.recording.participant),
      lock,
    },
    bytes: Buffer.byteLength(requestLine(customId, format, question)),
    write: () => requestLine(customId, format, job.prepare().question),
  };
}

function requestLine(customId: string, format: BatchFormat, question: Question): string {
  const body = { ...format.parameters(question), messages: question.messages };
  return `${JSON.stringify({ custom_id: customId, method: 'POST', url: format.url, body })}\n`;
}

function withMarks(file: string, marks: (string | number | false)[]): string {
  const extension = extname(file);
  const stem = file.slice(0, file.length - extension.length);
  return [stem, ...marks.filter((mark) => mark !== false)].join('-') + extension;
}
