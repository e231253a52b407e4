// What happened at a made-up clinic. The study's files are written from this, and the tests' numbers are worked out from it.

const COLOURS = ['red', 'green', 'blue', 'black', 'white', 'pink', 'brown'];
const THINGS = `kettle ladder violin anchor pillow rocket candle basket hammer mirror saddle bucket carpet
  helmet jacket lantern magnet needle paddle ribbon shovel teapot tunnel wallet whistle`.split(/\s+/);

/** 175 pictures, from a red kettle to a brown whistle. */
export const PICTURES = COLOURS.flatMap((colour) => THINGS.map((thing) => `${colour} ${thing}`));
export const WORDS = ['meadow', 'copper', 'biscuit', 'harbour', 'velvet'];
export const UNITS = ['farmer', 'goat', 'fence', 'apple', 'cloud', 'barn'];

/**
 * At each visit the participant got the first `named` pictures, `recalled` words and `units` content units, and no
 * others. The description took `seconds`. C02 turns 70 between visits, and C04 went home before the description.
 * `typed` says how a human transcript, where there is one, shows where a task is.
 */
export const VISITS = [
  { id: 'C01', visit: 1, age: 64, education: 10, named: 170, recalled: 5, units: 6, seconds: 30, typed: 'times' },
  { id: 'C01', visit: 2, age: 65, education: 10, named: 165, recalled: 4, units: 5, seconds: 60, typed: 'times' },
  { id: 'C02', visit: 1, age: 69, education: 16, named: 150, recalled: 3, units: 4, seconds: 30 },
  { id: 'C02', visit: 2, age: 70, education: 16, named: 145, recalled: 2, units: 3, seconds: 45 },
  { id: 'C03', visit: 1, age: 81, education: 12, named: 100, recalled: 1, units: 2, seconds: 40, typed: 'sections' },
  { id: 'C04', visit: 1, age: 58, education: 13, named: 174, recalled: 4 },
];

export const nameOf = ({ id, visit }) => `${id}-${visit}`;

/** The recorder was stopped and started in the middle of this visit's naming test. */
export const SPLIT = { visit: 'C03-1', at: 100 };

/** Said at one visit alone, so that the scoring model can tell it from the others. */
export const ASIDE = { visit: 'C02-1', text: 'is the tape running' };

/** The start and end of each task that was done, in seconds. */
export function cutsOf({ seconds }) {
  return { naming: [10, 190], recall: [200, 210], ...(seconds && { picture: [220, 220 + seconds] }) };
}

/**
 * Every turn of a session, each with the task that it belongs to. Between the tasks the examiner gives away the last
 * picture, the last word and the last unit, so a scorer that is shown more than its own task credits too much.
 */
export function turnsOf(visit) {
  const examiner = (start, text, task = undefined) => ({ start, end: start + 0.75, examiner: true, text, task });
  const answers = (task, from, texts) =>
    texts.map((text, index) => ({ start: from + index, end: from + index + 0.75, examiner: false, text, task }));
  const names = PICTURES.map((picture, index) => (index < visit.named ? `a ${picture}` : 'no idea'));
  return [
    examiner(2, 'remember meadow copper biscuit harbour and velvet'),
    examiner(10.25, 'name each picture', 'naming'),
    ...answers('naming', 11, nameOf(visit) === ASIDE.visit ? [ASIDE.text] : []),
    ...answers('naming', 12, names),
    examiner(194, 'the last one was a brown whistle'),
    examiner(200.25, 'tell me those words', 'recall'),
    ...answers('recall', 202, WORDS.slice(0, visit.recalled)),
    examiner(214, 'next time there is a drawing of a barn'),
    ...(visit.seconds ? [examiner(220.25, 'tell me what you see', 'picture')] : []),
    ...answers(
      'picture',
      222,
      UNITS.slice(0, visit.units ?? 0).map((unit) => `there is the ${unit}`),
    ),
  ];
}

/** Zoom loses the first two pictures at every visit, and the first word that C02 recalls at visit 2. */
export function heardByZoom(visit) {
  const lost = ['a red kettle', 'a red ladder', ...(nameOf(visit) === 'C02-2' ? ['meadow'] : [])];
  return turnsOf(visit).map((turn) => (lost.includes(turn.text) ? { ...turn, text: 'um' } : turn));
}

/** Nova makes one error: at C01's first visit it hears picture 171, which was missed, as named. */
export function heardByNova(visit) {
  const isMisheard = ({ start }) => nameOf(visit) === 'C01-1' && start === 12 + 170;
  return turnsOf(visit).map((turn) => (isMisheard(turn) ? { ...turn, text: `a ${PICTURES[170]}` } : turn));
}

/** Raters A and B score the naming test as it happened, but for these. Nobody settled the last. */
export const DISPUTES = [
  { visit: 'C01-1', item: 10, A: 1, B: 0, settled: 1 },
  { visit: 'C02-1', item: 160, A: 1, B: 0, settled: 0 },
  { visit: 'C03-1', item: 50, A: 0, B: 1 },
];
