import { holdsQuotation, type WordIndex, wordIndexOf, wordsOf } from '../../views/quotation.js';
import type { Passage, View } from '../../views/view.js';

/** Where a phrase lies among a view's words. */
export interface Span {
  start: number;
  end: number;
}

type Speaker = NonNullable<Passage['speaker']>;

/** A view in which to look for answers, by the rule for quotations. */
export class SearchedView {
  readonly whole: Span;
  private readonly index: WordIndex;
  private readonly found = new Map<string, Span[]>();
  private answering?: { speaker?: Speaker };

  /** `endings` may follow a phrase. `answers` are those that were surely given, each as its forms. */
  constructor(
    private readonly view: View,
    private readonly endings: readonly string[],
    private readonly answers: () => (readonly string[])[],
  ) {
    this.index = wordIndexOf(view);
    this.whole = { start: 0, end: this.index.words.length };
  }

  holds(quotation: string): boolean {
    return holdsQuotation(this.view, quotation);
  }

  /** Each place where any of these phrases is, in order. Phrases that overlap count once. */
  find(phrases: readonly string[]): Span[] {
    const spans = phrases.flatMap((phrase) => this.findOne(phrase)).sort((a, b) => a.start - b.start);
    return spans.filter(({ start }, place) => start >= (spans[place - 1]?.end ?? 0));
  }

  /** False where another speaker than this one gave most of the answers. It says nothing of who either is. */
  isWithAnswers(span: Span): boolean {
    this.answering ??= { speaker: this.commonestSpeaker() };
    const { speaker } = this.answering;
    return speaker === undefined || (this.speakerAt(span) ?? speaker) === speaker;
  }

  /** Whether any of these phrases was said by the speaker of the answers. */
  hasAnswer(phrases: readonly string[]): boolean {
    return this.find(phrases).some((span) => this.isWithAnswers(span));
  }

  /** The seconds of silence before a span's passage, as far as the view tells. */
  pauseBefore(span: Span): number {
    const position = this.positionOf(span);
    const start = this.view.passages[position]?.start;
    const previousEnd = this.view.passages[position - 1]?.end;
    return typeof start === 'number' && typeof previousEnd === 'number' ? start - previousEnd : 0;
  }

  /** The words of a stretch, in one string for each change of speaker. */
  turnsIn({ start, end }: Span): string[] {
    const { words, ends } = this.index;
    const turns: string[] = [];
    let last: { speaker?: Speaker } | undefined;
    for (const [position, passageEnd] of ends.entries()) {
      const said = words.slice(Math.max(start, ends[position - 1] ?? 0), Math.min(end, passageEnd));
      if (said === '') continue;
      const speaker = speakerOf(this.view.passages[position]);
      turns.push(last && last.speaker === speaker ? `${turns.pop()}${said}` : said);
      last = { speaker };
    }
    return turns;
  }

  private findOne(phrase: string): Span[] {
    const known = this.found.get(phrase);
    if (known) return known;
    const { words } = this.index;
    const wanted = wordsOf(phrase);
    const spans: Span[] = [];
    for (let start = wanted ? words.indexOf(wanted) : -1; start >= 0; start = words.indexOf(wanted, start + 1)) {
      const end = words.indexOf(' ', start + wanted.length);
      const ending = words.slice(start + wanted.length, end);
      if (ending === '' || this.endings.includes(ending)) spans.push({ start, end });
    }
    this.found.set(phrase, spans);
    return spans;
  }

  /** Undefined where the view has no speakers, or no one of them gave over half the answers. */
  private commonestSpeaker(): Speaker | undefined {
    if (new Set(this.view.passages.map(speakerOf)).size < 2) return undefined;
    const speakers = this.answers()
      .map((forms) => this.find(forms))
      .flatMap((spans) => (spans.length === 1 ? spans.map((span) => this.speakerAt(span)) : []));
    return speakers.find((one) => speakers.filter((other) => other === one).length > speakers.length / 2);
  }

  private speakerAt(span: Span): Speaker | undefined {
    return speakerOf(this.view.passages[this.positionOf(span)]);
  }

  private positionOf({ start }: Span): number {
    return this.index.ends.findIndex((end) => end > start);
  }
}

function speakerOf(passage: Passage | undefined): Speaker | undefined {
  return passage?.speaker ?? passage?.channel;
}
