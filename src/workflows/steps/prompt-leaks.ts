import { uniq } from 'es-toolkit/array/uniq';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import { collectProblems, InputError, type Problem } from '../../errors.js';
import { readBytes } from '../../formats/text.js';
import { Inventory } from '../../metadata/inventory.js';
import { hasArtifact } from '../../metadata/records.js';
import { sortCohort } from '../../plan/cohort.js';
import type { Named, OpenStudy } from '../../plan/open-study.js';
import type { AsrSystem } from '../../stage1-acquire/provider.js';
import { idsNamedIn, LONG_RUN, longRunsOf } from '../../stage2-score/prompt/leaks.js';
import { describeRecording, type Recording } from '../../study/recording.js';
import { DEFAULT_PROMPT } from '../../study/study.js';
import { maxTranscriptBytes } from '../../views/inspect.js';
import { renderView } from '../../views/render.js';
import { readTemplate } from './lay-out.js';

type PromptPlace = Pick<Problem, 'file' | 'place'>;

/** Words of the researcher's that go into every prompt: a template, or a worked example. */
interface PromptText extends PromptPlace {
  texts: string[];
}

export async function refuseLeaks(opened: OpenStudy): Promise<void> {
  const problems = await promptLeaks(opened);
  if (problems.length > 0) throw new InputError(problems);
}

/**
 * The templates and examples that hold a participant's id, or the speech of someone who is in the figures.
 * That is anyone with a row that is not excluded, whatever the filters: the next run may have none.
 */
export async function promptLeaks(opened: OpenStudy): Promise<Problem[]> {
  const written = promptTextsOf(opened);
  if (written.length === 0) return [];
  const ids = uniq(opened.study.recordings.map(({ participant }) => participant));
  const shipped = readTemplate(DEFAULT_PROMPT);
  const named = written.flatMap(({ texts, ...where }) =>
    idsNamedIn(texts.join('\n'), ids, shipped).map((id): Problem => {
      const message = `This holds the participant's id "${id}", which no prompt may hold.`;
      return { severity: 'error', code: 'id-in-prompt', ...where, message, cure: 'Take it out.' };
    }),
  );
  return [...named, ...(await quotedSpeech(opened, written, recordingsInFigures(opened)))];
}

/** The templates and examples that quote a participant, as they may once that person's rows are excluded. */
export async function promptsQuoting(opened: OpenStudy, rows: readonly Recording[]): Promise<PromptPlace[]> {
  const found = await quotedSpeech(opened, promptTextsOf(opened), rows);
  return found.map(({ file, place }) => ({ file, place }));
}

/** The default prompt is left out, so that a study which only uses it reads no transcript for this. */
function promptTextsOf({ study }: OpenStudy): PromptText[] {
  const shipped = readTemplate(DEFAULT_PROMPT);
  const templates = [...study.prompts]
    .filter(([, text]) => text !== shipped)
    .map(([file, text]) => ({ file, texts: [text] }));
  const examples = [...study.protocols].flatMap(([task, protocol]) =>
    protocol.forms
      .flatMap(({ examples = [] }) => examples)
      .map(({ place, transcript, reply, note = '' }) => {
        // A reply's quotations and reasons are searched as prose, not as JSON.
        const prose = [...reply.matchAll(/"(?:heard|reason)":"((?:[^"\\]|\\.)*)"/g)].map(([, text = '']) => text);
        return { file: study.file.tasks[task], place, texts: [transcript, note, ...prose] };
      }),
  );
  return [...templates, ...uniqBy(examples, ({ file, place }) => `${file} ${place}`)];
}

async function quotedSpeech(
  opened: OpenStudy,
  written: PromptText[],
  recordings: readonly Recording[],
): Promise<Problem[]> {
  const everyones = new Set([readTemplate(DEFAULT_PROMPT), ...testWording(opened)].flatMap(longRunsOf));
  const suspects = new Map(
    written.map((text) => [text, new Set(text.texts.flatMap(longRunsOf).filter((run) => !everyones.has(run)))]),
  );
  const problems: Problem[] = [];
  for (const recording of recordings) {
    for (const system of opened.asr.values()) {
      const open = [...suspects].filter(([, runs]) => runs.size > 0);
      if (open.length === 0) return problems;
      // Intake and planning report a transcript that cannot be read.
      const spoken = longRunsOf((await collectProblems([], () => speechOf(opened, recording, system))) ?? '');
      for (const [text] of open.filter(([, runs]) => spoken.some((run) => runs.has(run)))) {
        suspects.delete(text);
        problems.push({
          severity: 'error',
          code: 'transcript-in-prompt',
          file: text.file,
          place: text.place,
          message: `This holds ${LONG_RUN} or more words in a row of the transcript of ${describeRecording(recording)} by ${system.name}, and that participant is in the figures.`,
          cure: "Make up other words, or give each of their rows a reason in the cohort's exclude column. The examiner's script belongs in the protocol's guidance.",
        });
      }
    }
  }
  return problems;
}

/** What the protocols say themselves, such as a story or a sentence to repeat, is nobody's own speech. */
function testWording({ study }: OpenStudy): string[] {
  return [...study.protocols.values()]
    .flatMap(({ forms }) => forms)
    .flatMap(({ guidance, items }) => [
      guidance,
      items.map(({ target }) => target).join(' '),
      items.map(({ stimulus = '' }) => stimulus).join(' '),
      items.map(({ stimulus = '', target }) => `${stimulus} ${target}`).join(' '),
    ]);
}

function recordingsInFigures({ study, store }: OpenStudy): Recording[] {
  const { current } = sortCohort(study, new Inventory(store.files).withdrawn);
  const counted = new Set(current.map(({ participant }) => participant));
  return study.recordings.filter(({ participant }) => counted.has(participant));
}

/** The frozen transcript, or else the file that would be imported. */
async function speechOf(
  { store, sources }: OpenStudy,
  recording: Recording,
  system: Named<AsrSystem>,
): Promise<string> {
  const { format, speakers } = system;
  const record = store.readFreeze(recording, system.name);
  const file = !record && system.kind === 'import' ? sources.fileOf(recording, system) : undefined;
  const imported = file && (await readBytes(file.path, file.name, maxTranscriptBytes(format)));
  const bytes = record && hasArtifact(record) ? store.readArtifact(record) : imported;
  if (!bytes) return '';
  const { passages } = renderView(format, bytes, { view: 'native', omit: [], speakers });
  return passages.map(({ text }) => text).join('\n');
}
