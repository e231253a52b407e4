import { InputError } from '../errors.js';

/** The one decision that every protocol has. */
export const UNCERTAIN = 'uncertain';

/** The decision on a recall list's target that no entry names. It earns nothing. */
export const NOT_SAID = 'not_said';

/** A protocol's item sets. */
export interface FormSet {
  name: string;
  /** Empty where it has no alternate forms. */
  formNames: string[];
  /** All have the same labels, facets and score names. */
  forms: [Form, ...Form[]];
}

/** One item set, with everything needed to judge and score it. */
export interface Form {
  /** Empty where the protocol has no alternate forms. */
  name: string;
  /** The protocol's name. */
  test: string;
  shape: 'items' | 'list';
  guidance: string;
  context: string[];
  labels: Label[];
  facets: Facet[];
  /** `items[n - 1]` is item n. A recall list's targets; empty for fluency. */
  items: Item[];
  /** Absent where it has none. */
  examples?: WorkedExample[];
  basal?: BasalRule;
  stop?: RunRule;
  /** The first is the primary score. */
  scores: Score[];
  /** Only a battery's form has it: each score's range when nothing is known. */
  widest?: ReadonlyMap<string, ScoreRange | null>;
  /** The highest points among the labels. */
  maxPoints: number;
  /** The least of 1, 2 and 4 that makes every label's points a whole number. */
  pointScale: number;
  baseline: BaselineHints;
}

/** What a form's rules, scores and hints are built from. */
export type FormParts = Pick<Form, 'shape' | 'labels' | 'facets' | 'items'>;

export interface Label {
  name: string;
  points: number;
  meaning: string;
}

export interface Facet {
  name: string;
  meaning: string;
  values: { name: string; meaning: string }[];
}

export interface Item {
  number: number;
  target: string;
  accept: string[];
  reject: string[];
  stimulus?: string;
  note?: string;
  group?: string;
  practice: boolean;
  attrs: ReadonlyMap<string, number>;
}

/** A transcript with the right reply to it, to show a scorer. */
export interface WorkedExample {
  transcript: string;
  /** JSON that keeps the contract. */
  reply: string;
  note?: string;
  /** The items that the reply decides, where they are not all. */
  part?: { first: number; last: number };
  /** Which one it is in the protocol file, such as `example 2`. */
  place: string;
}

/** A rule that acts after so many items or groups in a row have one of its labels. */
export interface RunRule {
  after: number;
  over: 'items' | 'groups';
  labels: string[];
}

export type BasalRule = RunRule & { start: number };

export interface Score {
  name: string;
  formula: Formula;
}

export type Formula =
  | Tally
  | BatteryLeaf
  | { op: 'bands'; of: Formula; from: [number, number][] }
  | { op: 'linear'; terms: { weight: number; of: Formula }[]; plus: number; min: number; max: number }
  | { op: 'ratio'; of: Formula; to: Formula; times: number };

/** A score that is read straight from the decisions. In a battery, `task` says whose. */
export type Tally = ({ op: 'sum' | 'count' } | { op: 'max'; attr: string }) & { where: Where; task?: string };

/** A number that a battery is given, by its name. */
export interface BatteryLeaf {
  op: 'input';
  name: string;
}

/** The least and greatest value of a score over every way to fill in what is unresolved. */
export interface ScoreRange {
  /** `-Infinity` and `Infinity` stand for no bound, as when a fluency call failed. JSON cannot hold them. */
  lower: number;
  upper: number;
  /** The score is this one number, however the rest is filled in. */
  exact: boolean;
}

export interface Where {
  labels?: string[];
  items?: number[];
  facets: [name: string, values: string[]][];
}

/** What the built-in baselines are told beyond the items. */
export interface BaselineHints {
  /** Absent: they choose by the look of the targets. */
  match?: 'words' | 'digits' | 'sentence' | 'none';
  credit: string;
  /** Absent only in a list, which then holds matches alone. */
  miss?: string;
  repeat?: string;
  endings?: string[];
  /** The words for each of 0 to 9. */
  digits?: string[][];
  gist: string[];
  /** Each word that counts in a fluency list, as its forms. */
  words: string[][];
}

/** The form that a cohort row names. A row may name none where the protocol has only one. */
export function formOf(protocol: FormSet, formName?: string): Form {
  const { forms, formNames } = protocol;
  const wanted = formName?.normalize();
  const needsNoName = formNames.length === 0 || (!wanted && forms.length === 1);
  const found = needsNoName ? forms[0] : forms.find(({ name }) => name.normalize() === wanted);
  if (found) return found;
  throw new InputError({
    code: 'unknown-form',
    message: `The protocol "${protocol.name}" has ${wanted ? `no form "${wanted}"` : 'several forms, and none is named'}.`,
    cure: `Write one of these in the cohort's form column: ${formNames.join(', ')}.`,
  });
}

/** The items that count in scores and figures: all but the practice items. */
export function scoredItems(form: Form): Item[] {
  return form.items.filter((item) => !item.practice);
}

/** What a label earns. Undefined for any other word, `uncertain` included. */
export function pointsOf(form: Form, label: string): number | undefined {
  if (form.shape === 'list' && label === NOT_SAID) return 0;
  return form.labels.find(({ name }) => name === label)?.points;
}
