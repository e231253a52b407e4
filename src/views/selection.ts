import { groupBy } from 'es-toolkit/array/groupBy';
import { mapValues } from 'es-toolkit/object/mapValues';
import { clockLike, secondsOfClock } from './clock.js';
import type { JsonRecord } from './json.js';
import type { RowChoice } from './reader.js';
import { isCluster, speakerNumbers } from './speakers.js';
import { unreadable } from './unreadable.js';
import type { EditedPassage, Passage, View } from './view.js';

type Role = 'text' | 'start' | 'end' | 'speaker' | 'channel' | 'turn';

/** An allow-list: the keys that may be shown, in the order shown, each with what it holds. */
export type Fields = Readonly<Record<string, Role>>;

type Value = string | number | boolean | null;
type ViewRow = Record<string, Value>;
export interface ViewLayout {
  [key: string]: Value | ViewLayout[] | undefined;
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
  private readonly labelled: { row: ViewRow; key: string; passage: Passage; label: string | number }[] = [];
  private readonly outsideCut = new Set<ViewLayout>();
  private readonly omitted = new Set<Role>();

  constructor(
    private readonly choice: RowChoice,
    private readonly unitsPerSecond = 1,
  ) {
    if (choice.omit.includes('times')) this.omitted.add('start').add('end');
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
      if (source[key] !== undefined && !this.omitted.has(role)) this.take(row, passage, key, role, source[key]);
    }
    this.selected.push({ row, fields, passage });
    return row;
  }

  /** Prints the layout as JSON, one row a line. Where any speaker has a name, all become numbers. */
  view(whole: ViewLayout): View {
    const layout = this.outsideCut.size > 0 ? this.withinCut(whole) : whole;
    if (this.labelled.some(({ label }) => !isCluster(label))) {
      const numberOf = speakerNumbers();
      for (const { row, key, passage, label } of this.labelled) row[key] = passage.speaker = numberOf(label);
    }
    const passages = this.selected.map(({ passage }) => passage);
    const byWord = this.choice.view === 'words' || listsWords(layout);
    return {
      text: print(layout),
      passages,
      ...(byWord && { byWord }),
      redraw: (edited) => this.redraw(layout, edited),
    };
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
      if (!role || role === 'turn' || role === 'channel' || passage[role] === before[role]) continue;
      if (role === 'speaker') edited[key] = passage.speaker ?? null;
      else if (role !== 'text') edited[key] = this.written(Number(passage[role]), value);
      else edited[key] = key === spelling ? passage.text : passage.text.toLowerCase().replace(/\p{P}+$/u, '');
    }
    return edited;
  }

  private written(seconds: number, like: Value): Value {
    if (typeof like === 'string' && like.includes(':')) return clockLike(like, seconds);
    const time = Number((seconds * this.unitsPerSecond).toFixed(3));
    return typeof like === 'string' ? String(time) : time;
  }

  private take(row: ViewRow, passage: Passage, key: string, role: Role, value: unknown): void {
    if (!holds(role, value)) throw unreadable(`A "${key}" field holds ${EXPECTED[role]}.`);
    row[key] = value;
    if (typeof value === 'boolean' || role === 'turn') return;
    if (role === 'start' || role === 'end') passage[role] = value === null ? null : this.seconds(value);
    else if (role === 'speaker') {
      passage.speaker = value;
      if (value !== null) this.labelled.push({ row, key, passage, label: value });
    } else if (value === null) return;
    else if (role === 'channel') passage.channel = value;
    else passage.text = String(value);
  }

  private seconds(time: string | number): number {
    return (typeof time === 'string' ? secondsOfClock(time) : undefined) ?? Number(time) / this.unitsPerSecond;
  }
}

/** The `text` view: each piece as it is, on a line of its own. */
export function textView(pieces: readonly string[]): View {
  return { text: pieces.join('\n'), passages: pieces.map((text) => ({ text })) };
}

const EXPECTED: Record<Role, string> = {
  text: 'something other than text',
  start: 'something other than a time',
  end: 'something other than a time',
  speaker: 'neither a label nor a number',
  channel: "something other than a channel's number",
  turn: 'neither true nor false',
};

function holds(role: Role, value: unknown): value is Value {
  if (value === null) return true;
  if (role === 'text') return typeof value === 'string';
  if (role === 'turn') return typeof value === 'boolean';
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'string') return false;
  if (role === 'speaker') return true;
  if (role === 'channel') return /^(?:ch_)?\d{1,3}$/.test(value);
  return /^-?\d{1,12}(?:\.\d+)?$/.test(value) || secondsOfClock(value) !== undefined;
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
