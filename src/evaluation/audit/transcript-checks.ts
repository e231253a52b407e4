import { artifactFolder } from '../../metadata/layout.js';
import { coversSession, type FreezeRecord } from '../../metadata/records.js';
import type { Store } from '../../metadata/store.js';
import { type PlannedRecording, type ScorePlan, viewOfFrozen } from '../../plan/plan.js';
import { decodeTranscript } from '../../views/decode.js';
import { parseTranscriptJson } from '../../views/json.js';
import { outputCapWarnings } from '../../views/output-cap.js';
import { wordsOf } from '../../views/quotation.js';
import type { Passage } from '../../views/view.js';
import { counted } from '../../wording/figures.js';
import { type AuditFinding, type Example, finding, MOST_EXAMPLES } from './findings.js';

/** People repeat themselves too, so a loop is long: a phrase of up to `phrase` words, said back to back. A short one must come more often. */
const LOOP = { phrase: 16, times: 5, words: 20, timesIfShort: 8 };
/** What Whisper learnt from the silent ends of subtitled films. Nobody says these in a clinic. */
const CREDITS =
  / (?:thanks?(?: you)? for watching|(?:please|like and) subscribe|subtitles by|amara org|untertitel im auftrag|sous titrage|ondertiteld door)(?= |$)/;
/** Its usual output for a recording with no speech at all. */
const ALL_OF_A_SILENCE = /^(?: you| thank you| bye)+$/;
/** Whisper's own `no_speech_prob`, where a file keeps it. */
const SURELY_SILENT = 0.8;
/** A recogniser's times can be seconds out. */
const SLACK_SECONDS = 5;
/** Where more passages than this stand alone, the two transcripts may keep different clocks, or the person left the examiner out. */
const MOST_ALONE = 0.25;

/** What each finding says of its ASR system. */
const SIGNS = [
  { code: 'asr-loop', what: 'repeats one phrase over and over' },
  { code: 'speech-in-silence', what: 'seems to have written words for silence' },
  { code: 'transcript-cut-short', what: "stops at its model's limit of tokens" },
] as const;

interface Transcript {
  record: FreezeRecord;
  file: string;
  bytes: Buffer;
  human: boolean;
  /** What of the file is this row's: all of it, a part of a session, or a session that may hold other tasks. */
  extent: 'task' | 'cut' | 'session';
  /** Where its 0 s lies in the whole recording. */
  origin: number;
  /** The passages with words, each word after a space. Notes such as `[BLANK_AUDIO]` are no speech. */
  spoken: Passage[];
  words: string;
}

/** A recogniser's loops, and its words where there was no speech. Only stored transcripts are read, never audio. */
export function transcriptFindings(plan: ScorePlan, store: Store): AuditFinding[] {
  const human = new Set(plan.asr.filter((system) => system.human).map(({ name }) => name));
  return plan.tasks.flatMap(({ name: task, recordings }) => {
    const signs: { code: (typeof SIGNS)[number]['code']; asr: string; example: Example }[] = [];
    const strays: (Strays & { asr: string; example: Example })[] = [];
    for (const planned of recordings) {
      const transcripts = transcriptsOf(planned, store, human);
      for (const own of transcripts.filter((one) => !one.human)) {
        const { asr, recording } = own.record;
        const verbatim = transcripts.find(
          (one) => one.human && (one.extent === 'session') === (own.extent === 'session'),
        );
        const [loop, silence] = [loopIn(own), speechInSilence(own, verbatim)];
        const example = { recording, file: own.file };
        if (loop && !(verbatim && loopIn(verbatim)))
          signs.push({ code: 'asr-loop', asr, example: { ...example, note: loop } });
        if (silence) signs.push({ code: 'speech-in-silence', asr, example: { ...example, note: silence } });
        if (isCutShort(own)) signs.push({ code: 'transcript-cut-short', asr, example });
        const alone = silence ? undefined : verbatim && straysIn(own, verbatim);
        if (alone) strays.push({ ...alone, asr, example });
      }
    }
    for (const { name: asr } of plan.asr) {
      const own = strays.filter((one) => one.asr === asr);
      const usuallyFew = own.filter(({ share }) => share <= MOST_ALONE).length >= own.length / 2;
      for (const { first, share, unsaid, example } of own) {
        if (first === undefined || (share > MOST_ALONE && !(usuallyFew && unsaid))) continue;
        const note = `words at ${first} s, where the human transcript has none`;
        signs.push({ code: 'speech-in-silence', asr, example: { ...example, note } });
      }
    }
    return plan.asr.flatMap(({ name }) =>
      SIGNS.flatMap(({ code, what }) => {
        const examples = signs.filter((sign) => sign.code === code && sign.asr === name).map(({ example }) => example);
        if (examples.length === 0) return [];
        const message = `${name} ${what} in ${examples.length} of ${counted(recordings.length, 'recording')}.`;
        return finding(code, message, { task, examples: examples.slice(0, MOST_EXAMPLES) });
      }),
    );
  });
}

function transcriptsOf({ recording, evidence }: PlannedRecording, store: Store, human: Set<string>): Transcript[] {
  return evidence.flatMap((found) => {
    if (found.state !== 'frozen') return [];
    const { record, cut } = found;
    const { sha256 } = record.outcome;
    const bytes = store.readArtifact(record);
    const spoken = viewOfFrozen(found, bytes, { view: 'native', omit: [] })
      .passages.map((passage) => ({ ...passage, text: wordsOf(passage.text.replace(/[[(][^[\]()]*[\])]/g, ' ')) }))
      .filter(({ text }) => text !== '');
    const file = `${artifactFolder(record.recording, record.asr)}/${sha256}`;
    const words = spoken.map(({ text }) => text).join('');
    const extent = cut ? 'cut' : coversSession(record) ? 'session' : 'task';
    const origin = extent === 'task' ? (recording.start ?? 0) : 0;
    return { record, file, bytes, human: human.has(record.asr), extent, origin, spoken, words };
  });
}

function isCutShort({ record, bytes }: Transcript): boolean {
  const isOpenAi = record.outcome.kind === 'artifact' && record.outcome.transcriptFormat === 'openai';
  return isOpenAi && outputCapWarnings(parseTranscriptJson(decodeTranscript(bytes).text)).length > 0;
}

function loopIn(transcript: Transcript): string | undefined {
  const words = transcript.words.split(' ');
  for (let length = 1; length <= LOOP.phrase; length++) {
    let [run, longest] = [0, 0];
    for (let at = length; at < words.length; at++) {
      run = words[at] === words[at - length] ? run + 1 : 0;
      if (run > longest) longest = run;
    }
    const times = Math.floor(longest / length) + 1;
    if (times >= (times * length >= LOOP.words ? LOOP.times : LOOP.timesIfShort))
      return `${counted(length, 'word')}, ${times} times running`;
  }
  return undefined;
}

function speechInSilence(own: Transcript, verbatim: Transcript | undefined): string | undefined {
  if (own.words === '' || own.words === verbatim?.words) return undefined;
  if (verbatim?.words === '') return 'the human transcript is empty';
  if (CREDITS.test(own.words) || ALL_OF_A_SILENCE.test(own.words)) return 'a phrase that Whisper writes for silence';
  const doubts = [...own.bytes.toString().matchAll(/"no_speech_prob"\s*:\s*([\d.e+-]+)/g)];
  if (own.extent !== 'cut' && doubts.some(([, chance]) => Number(chance) >= SURELY_SILENT))
    return 'the recogniser itself rates a segment as no speech';
  const late = own.spoken.filter(isTimed).find(({ start }) => start > (own.record.decoded?.seconds ?? Infinity));
  return late && `words at ${late.start} s, after the audio has ended`;
}

/** A recogniser's passages that lie far from any of the human transcript's. */
interface Strays {
  /** The start of the first, where there is one. */
  first?: number;
  share: number;
  /** Most are in the human transcript at no other time either, so another clock does not explain them. */
  unsaid: boolean;
}

function straysIn(own: Transcript, verbatim: Transcript): Strays | undefined {
  const [timed, heard] = [own.spoken.filter(isTimed), verbatim.spoken.filter(isTimed)];
  if (timed.length === 0 || heard.length === 0) return undefined;
  if (own.words === verbatim.words) return { share: 0, unsaid: false };
  const shift = own.origin - verbatim.origin;
  const alone = timed.filter(
    ({ start, end }) =>
      !heard.some((other) => other.start < end + shift + SLACK_SECONDS && other.end > start + shift - SLACK_SECONDS),
  );
  const unsaid = alone.filter(({ text }) => !verbatim.words.includes(text)).length > alone.length / 2;
  return { first: alone[0]?.start, share: alone.length / timed.length, unsaid };
}

function isTimed(passage: Passage): passage is Passage & { start: number; end: number } {
  return typeof passage.start === 'number' && typeof passage.end === 'number';
}
