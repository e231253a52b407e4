import { partition } from 'es-toolkit/array/partition';
import { uniq } from 'es-toolkit/array/uniq';
import type { Likeness } from './likeness.js';
import type { Opening, LabelShape } from './openings.js';

/** `declared` text is known to have labels. A `recogniser` seldom writes any into its text. */
export type LabelSource = 'captions' | 'declared' | 'recogniser';

export interface Candidate extends Opening {
  likeness: Likeness;
}

/** What a layout is judged against. */
export interface FileFacts {
  source: LabelSource;
  /** The blocks that hold words. */
  blocks: number;
  firstLine?: Opening['line'];
  /** Whether the speech holds this word in lower case. */
  isSpoken(word: string): boolean;
  /** Whether a line is itself written like a name, as the words of a list are. */
  isListed(speech: string): boolean;
}

/** Punctuation that speech seldom has. In the other shapes, only recurrence marks a label. */
const PUNCTUATED = new Set<LabelShape>(['colon', 'heading', 'bracket', 'timeFirst']);
/** More one-off labels than this, with nobody speaking twice, are no conversation. */
const MOST_ONE_OFFS = 3;

/** How the openings of one shape recur through a file, and so which of them are speakers' labels. */
export class Layout {
  private readonly uses = new Map<string, number>();
  private readonly likely: Candidate[];
  private readonly recurring: string[];
  /** The share of the file's blocks that open in this shape. */
  private readonly share: number;
  private readonly opensFile: boolean;
  private readonly hasName: boolean;
  private readonly hasCapitals: boolean;
  private readonly holds: boolean;

  constructor(
    private readonly shape: LabelShape,
    candidates: readonly Candidate[],
    private readonly file: FileFacts,
  ) {
    const [bare, possible] = partition(
      candidates.filter(({ likeness }) => likeness !== 'speech'),
      isBare,
    );
    for (const { label } of PUNCTUATED.has(shape) ? possible : withoutRedisplays(possible))
      this.uses.set(label, this.usesOf(label) + 1);
    const isLikely = ({ likeness, label }: Candidate): boolean =>
      likeness !== 'phrase' && (likeness !== 'typed' || shape === 'colon' || isShort(label));
    this.likely = possible.filter((one) => isLikely(one) && (one.place !== 'within-line' || this.recurs(one)));
    this.recurring = labelsOf(this.likely.filter((one) => this.recurs(one)));
    const counted = possible.filter((one) => isLikely(one) || shape === 'colon' || this.recurs(one));
    const silent = bare.filter(({ label }) => this.usesOf(label) > 0);
    this.share = [...counted, ...silent].filter(({ place }) => place === 'opens-block').length / file.blocks;
    const isTaken = file.source === 'declared' && PUNCTUATED.has(shape);
    this.opensFile = isTaken || this.likely.some(({ line, from }) => line === file.firstLine && from === 0);
    this.hasName = this.likely.some(({ likeness }) => likeness === 'name' || likeness === 'code');
    this.hasCapitals = this.likely.some(({ likeness }) => likeness !== 'typed');
    this.holds = this.isMarked ? this.holdsByMarks() : this.holdsByRecurrence();
  }

  recurs({ label }: Candidate): boolean {
    return this.usesOf(label) > 1;
  }

  accepts(candidate: Candidate): boolean {
    const { likeness, place, label } = candidate;
    if (this.shape === 'heading' && this.file.source === 'declared' && this.holds) {
      return candidate.to === candidate.line.text.length || likeness !== 'speech';
    }
    if (likeness === 'speech') return false;
    if (likeness === 'code' && PUNCTUATED.has(this.shape)) return true;
    // Where other cues have no name line, a name that stands alone was spoken.
    if (isBare(candidate) && (this.usesOf(label) === 0 || (this.shape === 'nameLine' && this.share < 1))) return false;
    // A transcript in one paragraph has no lines to open.
    if (place === 'within-line' && !this.recurs(candidate) && this.file.blocks > 1) return false;
    if (likeness === 'name' && this.isMarked && place !== 'within-line') return true;
    if (!this.holds) return false;
    if (likeness === 'word') return this.recurs(candidate) || this.acceptsLoneWord(candidate);
    return likeness === 'typed' || likeness === 'phrase' ? this.acceptsUnlikeName(candidate) : true;
  }

  /** Whether a label that it accepts could as well be speech. */
  doubts(candidate: Candidate): boolean {
    const { likeness, place } = candidate;
    if (likeness === 'code' || (this.shape === 'heading' && this.file.source === 'declared')) return false;
    const isEverywhere = this.share === 1 || this.shape === 'timeFirst';
    if (!this.recurs(candidate)) {
      const isPlain = PUNCTUATED.has(this.shape) || this.recurring.length > 0;
      return !(likeness === 'name' && place === 'opens-block' && isEverywhere && isPlain);
    }
    if (likeness === 'name') return !PUNCTUATED.has(this.shape) && this.share <= 0.5;
    if (likeness !== 'word') return likeness === 'phrase' || !this.hasName;
    if (this.share < 1 && this.file.isSpoken(candidate.label)) return true;
    if (this.uses.size === 1) return !(this.isMarked && this.share === 1);
    return this.share <= 0.5 && !(this.isMarked && this.opensFile);
  }

  /** Whether its punctuation alone speaks for a label. */
  private get isMarked(): boolean {
    return (this.shape === 'colon' || this.shape === 'heading') && this.file.source !== 'recogniser';
  }

  private holdsByMarks(): boolean {
    if (this.hasName || this.recurring.length > 1) return true;
    if (this.likely.some((one) => one.likeness === 'word' && this.recurs(one) && !this.file.isSpoken(one.label)))
      return true;
    const isConversation = this.recurring.length > 0 || labelsOf(this.likely).length <= MOST_ONE_OFFS;
    return isConversation && (this.opensFile || this.share > 0.5 || this.shape === 'heading');
  }

  private holdsByRecurrence(): boolean {
    const { likely, recurring, share, opensFile, file } = this;
    const isPunctuated = PUNCTUATED.has(this.shape);
    if (likely.length < 2) return false;
    const areNames = likely.every(({ likeness }) => likeness === 'name' || likeness === 'code');
    const isList = !isPunctuated && likely.every(({ speech }) => file.isListed(speech));
    if (recurring.length === 0) {
      if (likely.length > MOST_ONE_OFFS || isList || likely.some(({ likeness }) => likeness === 'typed')) return false;
      return isPunctuated ? share === 1 || (opensFile && areNames) : share === 1 && areNames;
    }
    const isSoleWord = this.uses.size === 1 && !this.hasName;
    if (isSoleWord) return share === 1 && (isPunctuated || (this.shape === 'nameLine' && likely.length > 2));
    if (isList && !this.hasName) return false;
    if (!isPunctuated && this.uses.size === 1 && share <= 0.5) return false;
    const repeated = likely.filter((one) => this.recurs(one));
    const isConversation = repeated.length * 2 >= likely.length;
    const repeatsName = repeated.some(({ likeness }) => likeness === 'name' || likeness === 'code');
    if (repeated.length * 2 > file.blocks || (share === 1 && isConversation)) return true;
    const isCapitalised = repeated.every(({ likeness }) => likeness !== 'typed');
    return opensFile && isConversation && (repeatsName || (isCapitalised && (isPunctuated || recurring.length > 1)));
  }

  private acceptsLoneWord({ label, place }: Candidate): boolean {
    if (!PUNCTUATED.has(this.shape)) return this.share === 1 && !this.file.isSpoken(label);
    const needsSpeaker = place === 'opens-block' && (this.share === 1 || this.recurring.length < 2);
    return needsSpeaker || !this.file.isSpoken(label);
  }

  /** Zoom labels every cue with whatever its user typed. */
  private acceptsUnlikeName(candidate: Candidate): boolean {
    const { likeness, label, place } = candidate;
    const recurs = this.recurs(candidate);
    const hasCompany = this.isMarked
      ? this.uses.size > 1
      : this.recurring.some((other) => other !== label) || this.hasName;
    const isTypedThroughout = this.file.source === 'declared' && this.isMarked && !this.hasCapitals && isShort(label);
    const isThroughout =
      this.share > 0.5 || isTypedThroughout || (this.opensFile && this.recurring.length > 1 && recurs);
    if (!isThroughout || (place !== 'opens-block' && !recurs)) return false;
    if (!this.isMarked) return recurs && hasCompany && isShort(label) && (likeness === 'typed' || this.share === 1);
    if (likeness === 'phrase')
      return hasCompany ? recurs || isShort(label) : recurs && isShort(label) && this.share === 1;
    return this.hasCapitals || this.recurring.length > 0 || isTypedThroughout;
  }

  private usesOf(label: string): number {
    return this.uses.get(label) ?? 0;
  }
}

/** With no speech after it, a short line is no sign of a label: every one-word answer looks so. */
function isBare({ speech, shape }: Candidate): boolean {
  return speech === '' && shape !== 'colon' && shape !== 'heading';
}

function labelsOf(candidates: readonly Candidate[]): string[] {
  return uniq(candidates.map(({ label }) => label));
}

function isShort(label: string): boolean {
  return label.split(/\s+/).length <= 3;
}

/** A caption that is shown again, or grows, repeats its first line without anyone's speaking twice. */
function withoutRedisplays(candidates: readonly Candidate[]): Candidate[] {
  return candidates.filter(({ label, speech }, position) => {
    const before = candidates[position - 1];
    return before?.label !== label || !speech.startsWith(before.speech);
  });
}
