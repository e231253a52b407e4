import { uniq } from 'es-toolkit/array/uniq';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { Battery, BatteryInput } from './battery-input.js';
import { batteryScores, isTangled, NOTHING_KNOWN } from './battery-scores.js';
import type { Form, Formula, Score } from './form.js';
import { buildDerived, checkScoreName, constant, MAX_USES } from './formulas.js';
import type { Protocol } from './protocol.js';
import type { BatteryFile, Complain, ProtocolKeys } from './schema.js';

/** What a study offers to its batteries. */
export interface BatteryParts {
  /** Every task. One whose protocol could not be read has none, and has been complained of. */
  tasks: ReadonlyMap<string, Protocol | undefined>;
  /** The cohort's own columns. Absent where the cohort could not be read. */
  columns?: readonly string[];
  /** A cure that names the nearest choice. */
  suggest: (word: string, choices: readonly string[], noun: string) => string;
}

/** What a name in a battery stands for. `unreadable`: it is in a protocol or a cohort that has mistakes of its own. */
type Meaning =
  | BatteryInput
  | { kind: 'derived'; battery: string; score: string }
  | { kind: 'mistake'; message: string; cure: string }
  | { kind: 'unreadable' };

const COHORT = 'cohort';
const MINUTES = 'minutes';

/** The batteries that have no mistake. Each path of a complaint starts at a battery's name. */
export function buildBatteries(
  written: Record<string, BatteryFile>,
  parts: BatteryParts,
  complain: Complain,
): Battery[] {
  const files = new Map(Object.entries(written));
  return [...files].flatMap(([name, file]) => {
    const builder = new BatteryBuilder(name, files, parts, complain);
    return builder.build(file) ?? [];
  });
}

class BatteryBuilder {
  private readonly inputs: BatteryInput[] = [];
  private isSound = true;
  private uses = 0;

  constructor(
    private readonly name: string,
    private readonly files: ReadonlyMap<string, BatteryFile>,
    private readonly parts: BatteryParts,
    private readonly report: Complain,
  ) {}

  build(file: BatteryFile): Battery | undefined {
    const { name } = this;
    this.checkName();
    const scores = Object.keys(file.scores).map((score): Score => {
      checkScoreName(score, [name, 'scores', score], this.complain);
      this.uses = 0;
      return { name: score, formula: gatherTerms(this.expand(name, score, [])) };
    });
    const inputs = uniqBy(this.inputs, (input) => input.name);
    const named = uniq(inputs.flatMap((input) => (input.kind === 'column' ? [] : input.task)));
    if (this.isSound && named.length === 0) {
      const cure = 'Build a score from one, as in total: { linear: { of: { naming.total: 1 } } }.';
      this.complain([name], 'The battery uses no task.', cure);
    }
    if (!this.isSound) return undefined;
    const members = [...this.parts.tasks].flatMap(([task, protocol]) =>
      protocol && named.includes(task) ? [[task, protocol] as const] : [],
    );
    const formulas = { scores, inputs: new Map(inputs.map((input) => [input.name, input])), members: new Map(members) };
    const tangled = scores.filter(({ formula }) => isTangled(formulas, formula));
    for (const { name: score } of tangled) {
      const message = `The score "${score}" has too many combinations for an exact range.`;
      this.complain([name, 'scores', score], message, 'Build it from fewer scores.');
    }
    if (tangled.length > 0) return undefined;
    const protocol = asProtocol(file.name ?? name, scores, batteryScores(formulas, NOTHING_KNOWN));
    return { name, ...formulas, protocol };
  }

  private readonly complain: Complain = (...complaint) => {
    this.isSound = false;
    this.report(...complaint);
  };

  /** A workbook and a table's `task` column know a battery by its name alone, in any case. */
  private checkName(): void {
    const { name } = this;
    const isAlike = (other: string): boolean => other.toLowerCase() === name.toLowerCase();
    const task = [...this.parts.tasks.keys()].find(isAlike);
    if (task !== undefined) this.complain([name], `A task is named "${task}" too.`, 'Give the battery another name.');
    if (isAlike(COHORT)) this.complain([name], `"${name}" stands for the cohort.`, 'Give the battery another name.');
  }

  /** `trail` holds the scores that are being built from this one, each as `battery.score`. */
  private expand(battery: string, score: string, trail: string[]): Formula {
    const at = [battery, 'scores', score];
    const definition = this.files.get(battery)?.scores[score] ?? {};
    const operators = Object.keys(definition);
    const use = (used: string, path: ProtocolKeys): Formula =>
      this.resolve(used, battery, path, [...trail, `${battery}.${score}`]);
    const formula = operators.length === 1 ? buildDerived(definition, at, this.complain, use) : undefined;
    if (formula) return formula;
    if (operators.length === 1) {
      const cure = 'Declare it in the task’s protocol and use it as TASK.SCORE, or add scores up with linear.';
      this.complain(at, `"${operators.join()}" reads the items of one test, and a battery has none.`, cure);
    } else {
      const message = `A score takes one operator, and this has ${operators.length}.`;
      this.complain(at, message, 'Use one of: linear, bands, ratio.');
    }
    return constant(0);
  }

  private resolve(used: string, battery: string, path: ProtocolKeys, trail: string[]): Formula {
    const found = this.lookUp(used, battery);
    if (found.kind === 'mistake') this.complain(path, found.message, found.cure);
    else if (found.kind === 'unreadable') this.isSound = false;
    else if (++this.uses > MAX_USES) {
      this.complain([this.name, 'scores'], `A score is built from over ${MAX_USES} others.`, 'Use fewer.');
    } else if (found.kind !== 'derived') {
      this.inputs.push(found);
      return { op: 'input', name: found.name };
    } else if (trail.includes(`${found.battery}.${found.score}`)) {
      this.complain(path, `The score "${used}" is built from itself.`, 'Build it from other scores.');
    } else return this.expand(found.battery, found.score, trail);
    return constant(0);
  }

  /** A task's name and a column's may hold dots, and a score's may not. */
  private lookUp(used: string, battery: string): Meaning {
    const { tasks, columns, suggest } = this.parts;
    const dot = used.lastIndexOf('.');
    const [owner, score] = dot < 0 ? [battery, used] : [used.slice(0, dot), used.slice(dot + 1)];
    const lacks = (who: string, noun: string, word: string, choices: readonly string[]): Meaning => ({
      kind: 'mistake',
      message: `${who} has no ${noun} "${word}".`,
      cure: suggest(word, choices, `${noun}s`),
    });

    const protocol = dot < 0 ? undefined : tasks.get(owner);
    if (protocol?.scoreNames.includes(score)) return { kind: 'score', name: used, task: owner, score };
    if (protocol && score === MINUTES) return { kind: 'minutes', name: used, task: owner };
    if (used.startsWith(`${COHORT}.`)) {
      const wanted = used.slice(COHORT.length + 1);
      const column = columns?.find((known) => known.toLowerCase() === wanted.normalize().toLowerCase());
      if (column !== undefined) return { kind: 'column', name: `${COHORT}.${column}`, column };
      return columns ? lacks('The cohort', 'column', wanted, columns) : { kind: 'unreadable' };
    }
    if (protocol) return lacks(`The task "${owner}"`, 'score', score, [...protocol.scoreNames, MINUTES]);
    if (dot >= 0 && tasks.has(owner)) return { kind: 'unreadable' };
    const file = this.files.get(owner);
    if (!file) return lacks('The study', 'task', owner, [...tasks.keys(), COHORT, ...this.files.keys()]);
    if (Object.hasOwn(file.scores, score)) return { kind: 'derived', battery: owner, score };
    const [main] = tasks.get(used)?.scoreNames ?? [];
    const meant = main ? `${used}.${main}` : columns?.includes(used) && `${COHORT}.${used}`;
    if (!meant) return lacks(`The battery "${owner}"`, 'score', score, Object.keys(file.scores));
    return { kind: 'mistake', message: `The battery has no score "${used}".`, cure: `Did you mean "${meant}"?` };
  }
}

/** Opens sums within sums and adds up the weights of like terms, so that an unknown which cancels leaves no doubt. */
function gatherTerms(formula: Formula): Formula {
  if (formula.op === 'bands') return { ...formula, of: gatherTerms(formula.of) };
  if (formula.op === 'ratio') return { ...formula, of: gatherTerms(formula.of), to: gatherTerms(formula.to) };
  if (formula.op !== 'linear') return formula;
  const terms = new Map<string, { weight: number; of: Formula }>();
  const add = (weight: number, of: Formula): void => {
    const key = JSON.stringify(of);
    terms.set(key, { weight: weight + (terms.get(key)?.weight ?? 0), of });
  };
  let { plus } = formula;
  for (const term of formula.terms) {
    const inner = gatherTerms(term.of);
    if (inner.op === 'linear' && inner.min === -Infinity && inner.max === Infinity) {
      for (const { weight, of } of inner.terms) add(term.weight * weight, of);
      plus += term.weight * inner.plus;
    } else add(term.weight, inner);
  }
  return { ...formula, terms: [...terms.values()], plus };
}

/** To a workbook and to the statistics, a battery is a test that has totals and no items. */
function asProtocol(name: string, scores: Score[], widest: Form['widest']): Protocol {
  const form: Form = {
    ...{ name: '', test: name, shape: 'list', guidance: '', context: [], labels: [], facets: [], items: [] },
    ...{ scores, widest, maxPoints: 1, pointScale: 1, baseline: { credit: '', gist: [], words: [] } },
  };
  const scoreNames = scores.map((score) => score.name);
  return {
    name,
    shape: 'list',
    restricted: false,
    context: [],
    formNames: [],
    forms: [form],
    scoreNames,
    warnings: [],
  };
}
