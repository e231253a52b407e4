import { countBy, range, sumBy } from 'es-toolkit';
import { readOutcomes } from '../../../src/evaluation/outcomes/read.js';
import { Ledger } from '../../../src/evaluation/rulings/ledger.js';
import { groupOf } from '../../../src/evaluation/statistics/group.js';
import { humanPairer, lossFigures } from '../../../src/evaluation/statistics/loss-split.js';
import { indexStream } from '../../../src/evaluation/statistics/resampling.js';
import { buildProtocol } from '../../../src/protocol/protocol.js';
import { protocolSchema } from '../../../src/protocol/schema.js';
import { sessionKeyOf } from '../../../src/study/recording.js';
import { NAMING } from '../../support/study.js';
import { captionsOf, judge, PICTURES, recognise, sessionOf, writtenResponse } from './planted-sessions.js';

const RECOGNISERS = { diarised: { hasSpeakers: true }, plain: { hasSpeakers: false } };
const SCORERS = {
  first: { blindSpots: ['near misses', 'help'], noise: 0.02 },
  second: { blindSpots: ['near misses', 'retractions', 'synonyms'], noise: 0.03 },
  third: { blindSpots: ['near misses', 'help', 'time'], noise: 0.04 },
};
const RATER_ERROR = 0.02;

export const GRID = { asr: Object.keys(RECOGNISERS), scorers: Object.keys(SCORERS) };
export const ONE_CELL = { asr: ['diarised'], scorers: ['first'] };

/** Numbers from 0 to 1. Each seed starts a million draws further on. */
export function randomOf(seed) {
  const next = indexStream(2 ** 32);
  for (let skipped = 0; skipped < seed * 1e6; skipped++) next();
  return () => next() / 2 ** 32;
}

/**
 * A study's captions and replies, read as evaluation reads stored ones. `causes` holds, for each recording, cell and
 * item, the labels that would be right if it were a disagreement.
 */
export async function plantedStudy({ participants, asr, scorers, hasHuman, hasWritten = false, seed }) {
  const random = randomOf(seed);
  const items = PICTURES.map(({ target }) => ({ target }));
  const protocol = buildProtocol(protocolSchema.parse({ ...NAMING, items }), new Map());
  const systems = hasHuman ? [...asr, 'human'] : asr;
  const cells = systems.flatMap((name) => scorers.map((scorer) => ({ asr: name, scorer, condition: 'native' })));
  const [sessions, causes, replies] = [new Map(), [], []];

  const recordings = range(participants).map((number) => {
    const recording = { participant: `P${number}`, task: 'naming', visit: '', take: 1, columns: {} };
    const session = sessionOf(random);
    const truth = session.items.map((turns, place) => judge(turns, PICTURES[place]).points);
    const rate = () => truth.map((points) => ({ points: random() < RATER_ERROR ? 1 - points : points }));
    const [primary, second] = [rate(), rate()].map((rated) => ({ items: rated, totals: new Map() }));
    if (hasWritten)
      primary.items.forEach((item, place) => (item.response = writtenResponse(session.items[place], PICTURES[place])));
    sessions.set(sessionKeyOf(recording), { primary, second });

    const own = [];
    causes.push(own);
    const results = systems.flatMap((name) => {
      const heard = name === 'human' ? session.items : recognise(random, session, RECOGNISERS[name]);
      const voices =
        name === 'human'
          ? { examiner: 'INV', participant: 'PAR' }
          : { examiner: 'Speaker 1', participant: 'Speaker 2' };
      const record = { outcome: { transcriptFormat: 'vtt' }, bytes: Buffer.from(captionsOf(heard, voices)) };
      return scorers.map((scorer) => {
        const decided = heard.map((turns, place) =>
          decide(random, SCORERS[scorer], session.items[place], turns, place),
        );
        own.push(decided.map((item) => item.causes));
        const calls = [{ state: 'recorded', id: replies.push(replyOf(decided)) - 1 }];
        return {
          cell: { asr: name, scorer, condition: 'native' },
          repeat: 1,
          evidence: { state: 'frozen', record },
          calls,
        };
      });
    });
    return { recording, form: protocol.forms[0], evidence: [], results };
  });

  const plan = {
    dir: 'nowhere',
    tasks: [{ name: 'naming', protocol, cells, recordings }],
    asr: systems.map((name) => ({ name, human: name === 'human' })),
    scorers: scorers.map((name) => ({ name, baseline: false })),
    conditions: [{ name: 'native', view: 'native', omit: [] }],
    repeats: 1,
  };
  const references = { tasks: new Map([['naming', { holds: 'items', sessions, settings: { cutoffs: new Map() } }]]) };
  const { tasks } = await readOutcomes(plan, references, {
    artifact: ({ bytes }) => bytes,
    call: ({ id }) => ({ outcome: { kind: 'reply', content: replies[id], finishReason: 'stop' } }),
    rulings: new Ledger(),
  });
  return { task: tasks[0], causes };
}

/**
 * A right decision that disagrees is the reference's fault. A wrong one is the recogniser's where a faultless reader of
 * this transcript errs too, and the scorer's where that reader does not, or where it would have erred on the true words.
 */
function decide(random, { blindSpots, noise }, spoken, heard, place) {
  const picture = PICTURES[place];
  const read = judge(heard, picture, blindSpots);
  const points = random() < noise ? 1 - read.points : read.points;
  const truth = judge(spoken, picture).points;
  const isMisled = judge(heard, picture).points !== truth;
  const isBlind = judge(spoken, picture, blindSpots).points !== truth;
  const wrong = [...(isMisled ? ['recogniser'] : []), ...(isBlind || !isMisled ? ['scorer'] : [])];
  return { points, heard: read.heard, causes: points === truth ? ['referenceSuspect'] : wrong };
}

function replyOf(decided) {
  const items = decided.map(({ points, heard }, place) => {
    return { item: place + 1, heard, reason: null, decision: points ? 'correct' : 'incorrect', confidence: null };
  });
  return JSON.stringify({ items });
}

/** The labels of the recognisers' cells against what was planted. Those of the human transcript would be too easy. */
export function marksOf({ task, causes }) {
  const labelled = task.recordings.flatMap(({ results }, recording) =>
    results.flatMap(({ cell, items }, position) =>
      items.flatMap(({ attribution }, place) => {
        if (!attribution || cell.asr === 'human') return [];
        return { label: attribution.split('.')[0], planted: causes[recording][position][place] };
      }),
    ),
  );
  const share = (test) => sumBy(labelled, (one) => Number(test(one))) / labelled.length;
  return {
    disagreements: labelled.length,
    right: share(({ label, planted }) => planted.includes(label)),
    undetermined: share(({ label }) => label === 'undetermined'),
    wrong: share(({ label, planted }) => label !== 'undetermined' && !planted.includes(label)),
    twoCauses: share(({ planted }) => planted.length > 1),
    confusion: countBy(labelled, ({ label, planted }) => `${planted.join('+')} as ${label}`),
  };
}

/** How often the intervals of studies drawn from a population hold that population's own split. */
export function splitCoverage({ task }, { participants, studies, seed }) {
  const random = randomOf(seed);
  const splitOf = (recordings, intervals) =>
    lossFigures(humanPairer(groupOf(task, recordings, intervals))(task.cells[0]));
  const truth = splitOf(task.recordings, false);
  const splits = range(studies).map(() => {
    const drawn = range(participants).map((number) => ({
      ...task.recordings[Math.floor(random() * task.recordings.length)],
      recording: { participant: `P${number}` },
    }));
    return splitOf(drawn, true);
  });
  const covered = (name) =>
    splits.filter(
      ({ [name]: { lower, upper } }) => lower !== null && lower <= truth[name].value && truth[name].value <= upper,
    ).length / studies;
  return { scorer: covered('loss.scorer'), recogniser: covered('loss.recogniser') };
}
