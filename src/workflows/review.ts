import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError, type Problem } from '../errors.js';
import { keepWrongDecisions } from '../evaluation/cases/keep.js';
import { callsOf, firstResults } from '../evaluation/outcomes/lookup.js';
import { readOutcomes } from '../evaluation/outcomes/read.js';
import type { SampleOptions } from '../evaluation/rulings/draw.js';
import { type ImportResult, mergeRulings } from '../evaluation/rulings/import.js';
import { planFreezing } from '../plan/freeze-plan.js';
import { inspectStudy, openStudy } from '../plan/open-study.js';
import { planScoring } from '../plan/score-plan.js';
import { readReferences } from '../references/read.js';
import { writePacket, type WrittenPacket } from '../review/packet.js';
import { type ServedReview, serveReview } from '../review/server/review-server.js';
import { recordingKeyOf } from '../review/service/recording-review.js';
import { disagrees, StudyReviewSet } from '../review/service/review-set/study-set.js';
import { FINISH_CALLS } from '../wording/advice.js';
import { type GatheredReview, gatherFlagged } from './steps/flagged-review.js';
import type { GridOptions, Interaction, StudyOptions } from './steps/options.js';

export type { ImportResult };

interface ChoiceOptions extends GridOptions, SampleOptions {
  /** Hide the answers until each item is scored, and mix in agreements. */
  blind?: boolean;
  /** In a study with `use`, review the disagreements with the reference, and not the flagged items. */
  withReference?: boolean;
}

export interface ReviewOptions extends ChoiceOptions {
  /** 0 is any that is free. */
  port?: number;
}

export interface RunningReview extends ServedReview {
  blind: boolean;
  /** The items are the used system's flagged ones, and its spot check. */
  flagged: boolean;
  items: number;
  /** The items on which a cell decided against the reference. */
  disagreements: number;
  warnings: Problem[];
}

export interface ExportOptions extends ChoiceOptions, Interaction {
  /** The HTML file to write. It must not exist. */
  file?: string;
}

export interface ExportResult extends WrittenPacket {
  /** Absolute. */
  file: string;
  blind: boolean;
}

/** Starts the clinicians' app on loopback. It runs until it is closed. */
export async function review(options: ReviewOptions = {}): Promise<RunningReview> {
  if (options.disagreements !== undefined && !options.blind) throw needsBlind('--disagreements');
  const { plan, reviewSet, warnings } = await gather(options);
  const { rows } = reviewSet;
  const running = await serveReview(plan.dir, reviewSet, options.port);
  const disagreements = rows.filter(disagrees).length;
  const flagged = reviewSet.about.mode === 'flagged';
  return { ...running, blind: options.blind === true, flagged, items: rows.length, disagreements, warnings };
}

/** Writes a packet: one file that holds the app, the chosen items and their sound. */
export async function exportPacket(options: ExportOptions = {}): Promise<ExportResult> {
  const blind = options.blind === true;
  const today = new Date().toISOString().slice(0, 19).replaceAll(':', '').replace('T', '-');
  const name = options.file ?? `${blind ? 'blind-' : ''}review-${today}`;
  const file = resolve(/\.html?$/i.test(name) ? name : `${name}.html`);
  if (existsSync(file)) {
    const message = 'This file exists already.';
    throw new InputError({ code: 'packet-exists', file, message, cure: 'Choose another name.' });
  }
  const { plan, reviewSet, warnings } = await gather(options);
  const rows = blind ? reviewSet.rows : reviewSet.rows.slice(0, options.disagreements);
  if (rows.length === 0) {
    const message = blind ? 'No item has a reference score to draw a sample from.' : 'There is nothing to review.';
    const cure = '`earwitness status` shows what has been scored.';
    throw new InputError({ code: 'nothing-to-review', message, cure });
  }
  for (const { name: task, protocol } of plan.tasks) {
    if (!protocol.restricted || !rows.some(({ recording }) => recording.task === task)) continue;
    const message = `The packet holds items of "${protocol.name}", which is restricted.`;
    const cure = 'Send it only to someone who may see them.';
    warnings.push({ severity: 'warning', code: 'packet-restricted', message, cure });
  }
  const total = new Set(rows.map(({ id }) => recordingKeyOf(id))).size;
  const onRecording = (done: number): void => options.onProgress?.({ stage: 'export', done, failed: 0, total });
  const { signal } = options;
  const packet = await writePacket({ dir: plan.dir, file, reviewSet, rows, signal, onRecording });
  return { ...packet, file, blind, warnings: [...warnings, ...packet.warnings] };
}

/** Merges the files of rulings that packets saved. Merging one twice changes nothing. */
export async function importRulings(options: StudyOptions & { files: string[] }): Promise<ImportResult> {
  const { study, erasures } = await inspectStudy(options);
  const files = options.files.map((file) => ({ path: resolve(file), shownAs: file }));
  const merged = await mergeRulings(study.dir, files);
  return { ...merged, warnings: [...erasures, ...merged.warnings] };
}

async function gather(options: ChoiceOptions): Promise<GatheredReview> {
  const { blind, agreements, disagreements, seed } = options;
  if (!blind && (agreements ?? seed) !== undefined)
    throw needsBlind(agreements === undefined ? '--seed' : '--agreements');
  const opened = await openStudy(options);
  if (opened.study.use && !blind && !options.withReference) return gatherFlagged(opened, options);
  const plan = planScoring(opened, planFreezing(opened, opened.lock.withoutTestSet(options)));
  const references = await readReferences(plan);
  const outcomes = await readOutcomes(plan, references);
  const reviewSet = new StudyReviewSet(
    outcomes,
    references,
    blind ? { blind: { agreements, disagreements, seed } } : {},
  );
  const unkept = await keepWrongDecisions(opened.store.files, outcomes);
  const warnings = [...opened.erasures, ...references.warnings, ...unkept];
  const calls = callsOf(outcomes.tasks.flatMap(({ recordings }) => recordings.flatMap(firstResults)));
  const toRun = calls.filter(({ fault }) => fault?.toRun).length;
  if (toRun > 0) {
    const message = `${toRun} calls are still to run, so there may be more disagreements to come.`;
    warnings.push({ severity: 'warning', code: 'calls-to-run', message, cure: FINISH_CALLS });
  }
  return { plan, reviewSet, warnings };
}

function needsBlind(option: string): InputError {
  return new InputError({ code: 'needs-blind', message: `${option} shapes a blind sample.`, cure: 'Add --blind.' });
}
