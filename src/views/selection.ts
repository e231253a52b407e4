import { groupBy } from 'es-toolkit/array/groupBy';
import { round } from 'es-toolkit/math/round';
import { mapValues } from 'es-toolkit/object/mapValues';
import { checkField, type FieldRole, type Fields, type FieldValue, secondsOfField, timeLike } from './fields.js';
import type { JsonRecord } from './json.js';
import type { RowChoice } from './reader.js';
import { isChannelNumber, isCluster, speakerNumbers } from './speakers.js';
import type { EditedPassage, Passage, View } from './view.js';

export type { Fields };

type ViewRow = Record<string, FieldValue>;
export interface ViewLayout {
  [key: string]: FieldValue | ViewLayout[] | undefined;
}

/** Where a row shows a speaker's or a channel's label. */
interface Labelled {
  row: ViewRow;
  key: string;
  passage: Passage;
  label: string | number;
}

/** A row as it is shown, with the passage that holds the same evidence. */
interface Selected {
  row: ViewRow;
  fields: Fields;
  passage: Passage;
}

/** Builds the view of a JSON transcript. Nothing gets into it but through an allow-list. */
export class Selection {
  private readonly selected: Selected[] = [];
  private readonly labelled: Record<'speaker' | 'channel', Labelled[]> = { speaker: [], channel: [] };
  private readonly outsideCut = new Set<ViewLayout>();
  private readonly omitted = new Set<FieldRole>();

  constructor(
    private readonly choice: RowChoice,
    private readonly unitsPerSecond = 1,
    private readonly isOwnCluster = isCluster,
  ) {
    if (choice.omit.includes('times')) this.omitted.add('start').add('end').add('duration');
    // A channel or a turn mark tells speakers apart as well as a label does.
    if (choice.omit.includes('speaker')) this.omitted.add('speaker').add('channel').add('turn');
  }

  rows(sources: readonly JsonRecord[], fields: Fields, channel?: string | number): ViewRow[] {
    return sources.map((source) => this.row(source, fields, channel));
  }

  /** One row and one passage. An absent field stays absent, and a null stays null. */
  row(source: JsonRecord, fields: Fields, channel?: string | number): ViewRow {
    const row: ViewRow = {};
    const passage: Passage =
      channel === undefined || this.omitted.has('channel') ? { text: '' } : { text: '', channel };
    if (this.choice.rows?.has(this.selected.length + this.outsideCut.size) === false) {
      this.outsideCut.add(row);
      return row;
    }
    for (const [key, role] of Object.entries(fields)) {
      if (source[key] === undefined || this.omitted.has(role)) continue;
      this.take(row, passage, key, role, checkField(key, role, source[key]));
    }
    this.selected.push({ row, fields, passage });
    return row;
  }

  /** Prints the layout as JSON, one row a line. Where any speaker has a name, all become numbers, as do channels. */
  view(whole: ViewLayout): View {
    const layout = this.outsideCut.size > 0 ? this.withinCut(whole) : whole;
    this.numberNames('speaker', this.isOwnCluster);
    this.numberNames('channel', isChannelNumber);
    const passages = this.selected.map(({ passage }) => passage);
    const byWord = this.choice.view === 'words' || listsWords(layout);
    return {
      text: print(layout),
      passages,
      ...(byWord && { byWord }),
      redraw: (edited) => this.redraw(layout, edited),
    };
  }

  /** The view of a format that has words and no segments. */
  wordView(whole: ViewLayout): View {
    return { ...this.view(whole), byWord: true };
  }

  private numberNames(role: 'speaker' | 'channel', isCode: (label: string | number) => boolean): void {
    if (this.labelled[role].every(({ label }) => isCode(label))) return;
    const numberOf = speakerNumbers();
    for (const { row, key, passage, label } of this.labelled[role]) row[key] = passage[role] = numberOf(label);
  }

  /** An utterance that loses all its words goes with them. A channel stays, since its place is its number. */
  private withinCut(layout: ViewLayout): ViewLayout {
    if (!Object.values(layout).some(Array.isArray)) return layout;
    const isOutside = (part: ViewLayout): boolean =>
      this.outsideCut.has(part) || (Array.isArray(part.words) && part.words.every(isOutside));
    return mapValues(layout, (value, key) => {
      if (!Array.isArray(value)) return value;
      return value.filter((part) => key === 'channels' || !isOutside(part)).map((part) => this.withinCut(part));
    });
  }

  private redraw(layout: ViewLayout, edited: readonly EditedPassage[]): string {
    const bySource = groupBy(edited, ({ source }) => source);
    const copies = new Map<ViewLayout, ViewLayout[]>(
      this.selected.map((one, source) => [one.row, (bySource[source] ?? []).map((copy) => this.editedRow(one, copy))]),
    );
    const rebuild = (part: ViewLayout): ViewLayout[] =>
      copies.get(part) ?? [mapValues(part, (value) => (Array.isArray(value) ? value.flatMap(rebuild) : value))];
    return rebuild(layout).map(print).join('\n');
  }

  /** Each value keeps its type and unit. Of a word's two spellings, the last is the passage's text and the first is bare. */
  private editedRow({ row, fields, passage: before }: Selected, passage: Passage): ViewRow {
    const edited = { ...row };
    const spelling = Object.keys(row).findLast((key) => fields[key] === 'text');
    for (const [key, value] of Object.entries(row)) {
      const role = fields[key];
      if (!role || role === 'turn' || role === 'channel') continue;
      const [now, was] = role === 'duration' ? [lengthOf(passage), lengthOf(before)] : [passage[role], before[role]];
      if (now === was) continue;
      if (role === 'speaker') edited[key] = passage.speaker ?? null;
      else if (role !== 'text') edited[key] = timeLike(value, Number(now), this.unitsPerSecond);
      else edited[key] = key === spelling ? passage.text : passage.text.toLowerCase().replace(/\p{P}+$/u, '');
    }
    return edited;
  }

  private take(row: ViewRow, passage: Passage, key: string, role: FieldRole, value: FieldValue): void {
    row[key] = value;
    if (typeof value === 'boolean' || role === 'turn') return;
    const seconds = (): number | null => (value === null ? null : secondsOfField(value, this.unitsPerSecond));
    if (role === 'start' || role === 'end') passage[role] = seconds();
    else if (role === 'duration') passage.end = endAfter(passage.start, seconds());
    else if (role === 'text') passage.text = value === null ? passage.text : String(value);
    else if (value !== null) {
      passage[role] = value;
      this.labelled[role].push({ row, key, passage, label: value });
    } else if (role === 'speaker') passage.speaker = null;
  }
}

/** To the microsecond, so that 0.1 and 0.2 make 0.3. */
function endAfter(start: Passage['start'], duration: number | null): number | null {
  return typeof start === 'number' && duration !== null ? round(start + duration, 6) : null;
}

function lengthOf({ start, end }: Passage): number | null {
  return typeof start === 'number' && typeof end === 'number' ? round(end - start, 6) : null;
}

/** The `text` view: each piece as it is, on a line of its own. */
export function textView(pieces: readonly string[]): View {
  return { text: pieces.join('\n'), passages: pieces.map((text) => ({ text })) };
}

/** A reply with no segments shows its words in the native view too. AWS calls them items. */
function listsWords(layout: ViewLayout): boolean {
  return Object.entries(layout).some(
    ([key, value]) => Array.isArray(value) && (key === 'words' || key === 'items' || value.some(listsWords)),
  );
}

function print(layout: ViewLayout): string {
  if (!Object.values(layout).some(Array.isArray)) return JSON.stringify(layout);
  const members = Object.entries(layout).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (!Array.isArray(value) || value.length === 0) return `"${key}":${JSON.stringify(value)}`;
    return `"${key}":[\n${value.map(print).join(',\n')}\n]`;
  });
  return `{${members.join(',')}}`;
}
