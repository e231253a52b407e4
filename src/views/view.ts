export const IMPORT_FORMATS = [
  'text',
  'vtt',
  'srt',
  'chat',
  'docx',
  'deepgram',
  'openai',
  'whisper',
  'whisper-cpp',
  'whisperx',
  'assemblyai',
  'aws',
  'revai',
  'google',
  'azure',
  'speechmatics',
  'elevenlabs',
  // The artifacts of our own local recognisers.
  'whisper-windows',
  'ctc-windows',
] as const;

export type TranscriptFormat = (typeof IMPORT_FORMATS)[number];

export type ViewName = 'native' | 'words' | 'text';

export interface ViewChoice {
  view: ViewName;
  omit: readonly ('speaker' | 'times')[];
  /** The ASR system's declaration that its plain text has speakers' labels. */
  speakers?: 'labelled';
  /** Shows only the segments that touch this part of a session, each whole and with its own times. */
  cut?: ViewCut;
}

/** Seconds on the transcript's clock. A side that is absent is open. */
export interface ViewCut {
  start?: number;
  end?: number;
  /** A `@G` or `@Bg` label. In CHAT it wins over the times, and other formats ignore it where there are times. */
  section?: string;
}

/** What may be shown of one transcript. It holds allow-listed fields only. */
export interface View {
  /** The evidence as a prompt shows it, in the transcript format's own shape. */
  text: string;
  /** The same evidence and no more, for code that reads it: the baselines, quotation checks, the review app. */
  passages: Passage[];
  /** Set where the passages are a recogniser's single words, so that the end of one marks nothing. */
  byWord?: true;
  /** Set where the passages hold CHAT's codes, some of which look like digits, or Rev.ai's tags such as `<laugh>`. */
  notation?: 'chat' | 'revai';
  /** For probes: the text that this format would show for edited passages. Absent where it is their lines alone. */
  redraw?(edited: readonly EditedPassage[]): string;
}

/** A passage of a probe. `source` is the position of the passage that it was made from. */
export interface EditedPassage extends Passage {
  source: number;
}

/** One segment, utterance, cue, word or line. It is never stored and never put in a prompt. */
export interface Passage {
  text: string;
  /** Seconds on the transcript's own clock. */
  start?: number | null;
  end?: number | null;
  /** A cluster's number or a transcriber's role code, as the view shows it. */
  speaker?: string | number | null;
  channel?: string | number;
}

/** Raise it whenever some transcript comes to render differently, or `verify` will take the change for damage. */
export const RENDERING_VERSION = 2;
