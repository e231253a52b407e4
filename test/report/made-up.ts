import { sha256 } from '../../src/artifacts/hash.js';
import { auditOfDamage } from '../../src/evaluation/audit/audit.js';
import { readOutcomes } from '../../src/evaluation/outcomes/read.js';
import { evidenceOfRecord } from '../../src/evaluation/outcomes/read-call.js';
import { Ledger } from '../../src/evaluation/rulings/ledger.js';
import { summariseRulings } from '../../src/evaluation/rulings/summary.js';
import { evaluateOutcomes } from '../../src/evaluation/statistics/evaluate-outcomes.js';
import { buildProtocol, protocolSchema } from '../../src/protocol/protocol.js';
import { buildReport } from '../../src/report/report.js';
import { sessionKeyOf } from '../../src/study/recording.js';

const WORDS =
  'kettle ladder violin anchor pillow cactus wheelbarrow lantern saddle thimble acorn harp funnel igloo compass';
const RUNTIME = { earwitness: '0.1.0', node: '20', platform: 'linux', cpu: 'A CPU', cores: 8, memoryBytes: 2 ** 34 };

export const LARGEST = {
  tasks: ['naming', 'cued-naming', 'recognition', 'digit-span', 'story-recall', 'orientation'],
  asr: ['whisper-large-v3', 'nova-3-medical', 'verbatim'],
  scorers: ['hosted-large', 'hosted-small', 'open-70b-instruct', 'open-8b-instruct', 'embedding', 'lexical', 'tiny'],
  conditions: ['native', 'text', 'no-speakers'],
};

/**
 * The report of a made-up study, with replies passed in memory through the real evaluation. Later scorers and
 * conditions are worse, `verbatim` is human, and `tiny` mostly breaks the contract.
 */
export async function madeUpReport({
  tasks = ['naming'],
  asr = ['whisper', 'verbatim'],
  scorers = ['large', 'small'],
  conditions = ['native'],
  participants = 12,
  subgroups = [],
  intervals = true,
} = {}) {
  const chance = (...key) => parseInt(sha256(key.join()).slice(0, 8), 16) / 2 ** 32;
  const targets = WORDS.split(' ');
  const truth = ({ participant, task }, item) =>
    Number(chance(participant, task, item) < 1.05 - 0.5 * chance(participant) - item / 70);
  const labels = { correct: { points: 1, meaning: 'Right.' }, incorrect: { points: 0, meaning: 'Wrong.' } };
  const cells = asr.flatMap((a) =>
    scorers.flatMap((s) => conditions.map((c) => ({ asr: a, scorer: s, condition: c }))),
  );
  const frozen = { modelVersion: '2026-01', cost: 0.01, runtime: RUNTIME, frozenAt: '2026-03-02T10:00:00Z' };
  const record = { ...frozen, attempts: [{ latencyMs: 4200 }], outcome: { kind: 'artifact' } };

  const plannedTask = (name) => {
    const file = { format: 1, name, shape: 'items', guidance: 'Score it.', labels };
    const protocol = buildProtocol(protocolSchema.parse({ ...file, items: targets.map((target) => ({ target })) }));
    const recordings = Array.from({ length: participants }, (_, place) => {
      const columns = { site: ['north', 'south'][place % 2] };
      const recording = { participant: `P${1001 + place}`, task: name, visit: '', take: 1, columns, place: '' };
      return {
        recording,
        form: protocol.forms[0],
        evidence: asr.map((system) => ({ asr: system, state: 'frozen', record: { ...record, recording } })),
        results: cells.map((cell, index) => ({
          cell,
          repeat: 1,
          evidence: { asr: cell.asr, state: 'frozen', record },
          calls: [{ state: 'recorded', id: sha256(`${name} ${place} ${index}`) }],
        })),
      };
    });
    return { name, protocol, cells, recordings };
  };

  const call = ({ planned: { recording }, cell, id }) => {
    const rank = scorers.indexOf(cell.scorer);
    const items = targets.map((target, item) => {
      const misheard =
        cell.asr !== 'verbatim' && chance(recording.participant, recording.task, cell.asr, item) < item / 110;
      const luck = chance(id, item);
      const misjudged = luck < 0.01 + 0.025 * rank + 0.015 * conditions.indexOf(cell.condition);
      const points = misjudged ? 1 - truth(recording, item) : misheard ? 0 : truth(recording, item);
      const decision = luck > 0.995 - 0.012 * rank ? 'uncertain' : points ? 'correct' : 'incorrect';
      const confidence = Math.round(20 * (1 - ((luck * 977) % 1) * (misjudged || misheard ? 0.6 : 0.3))) / 20;
      return { item: item + 1, heard: `a ${target}`, reason: null, decision, confidence };
    });
    const broken = chance(id) < (cell.scorer === 'tiny' ? 0.8 : 0.005 * rank);
    const content = broken ? 'Sure!' : JSON.stringify({ items });
    const reply = { content, refusal: null, finishReason: 'stop', modelVersion: `${cell.scorer}-2026` };
    return evidenceOfRecord({
      outcome: { kind: 'reply', ...reply, tokens: { prompt: 1200, completion: 400 } },
      promptVersion: sha256(recording.task + cell.condition),
      latencyMs: (6000 * (0.6 + chance(id))) / (1 + rank),
      cost: rank < 2 ? 0.008 / (1 + 5 * rank) : null,
      attempts: [{}],
      finishedAt: '2026-03-03T10:00:00Z',
      runtime: RUNTIME,
    });
  };

  const taskReferences = ({ recordings }) => {
    const rating = (rater, points) => ({
      rater,
      totals: new Map(),
      items: targets.map((_, item) => ({ points: points(item) })),
    });
    const sessions = recordings.map(({ recording }, place) => {
      const slip = (item) => Number(chance('B', recording.participant, item) < 0.04);
      const second = place % 3 ? undefined : rating('B', (item) => truth(recording, item) ^ slip(item));
      return [sessionKeyOf(recording), { primary: rating('A', (item) => truth(recording, item)), second }];
    });
    const settings = { cutoffs: new Map([['total', 9]]), margin: 0.05, tolerance: 0 };
    return {
      holds: 'items',
      settings,
      sessions: new Map(sessions),
      onlyInCohort: [],
      onlyInReferences: [],
      totalMismatches: [],
    };
  };

  const plan = {
    ...{ dir: '.', title: 'A made-up study', notice: 'Synthetic data.', software: '0.1.0', repeats: 1, subgroups },
    tasks: tasks.map(plannedTask),
    asr: asr.map((name) => ({ name, provider: 'deepgram', human: name === 'verbatim', settings: { model: name } })),
    scorers: scorers.map((name) => ({
      name,
      provider: 'openai',
      settings: { model: name, params: { temperature: 0 } },
    })),
    conditions: conditions.map((name) => ({
      name,
      view: 'text',
      omit: [],
      promptFile: 'p.md',
      promptSha256: sha256(''),
    })),
    filters: {},
    enrolled: participants,
    leftOut: {
      excluded: [],
      withdrawnParticipants: 0,
      oldTakes: [],
      unlisted: [],
      unjudged: [],
      filtered: { participants: 0, recordings: 0, cells: 0 },
    },
    superseded: [],
    warnings: [],
  };
  const references = {
    tasks: new Map(plan.tasks.map((task) => [task.name, taskReferences(task)])),
    workbooks: [{ file: 'references/scores.xlsx', sha256: sha256('scores') }],
    warnings: [],
  };
  const outcomes = await readOutcomes(plan, references, { call, artifact: () => undefined });
  const rulings = summariseRulings(outcomes, new Ledger([]));
  return buildReport(
    { ...evaluateOutcomes(outcomes, { intervals }), plan },
    {
      references,
      rulings,
      seals: [],
      probes: 0,
      audit: auditOfDamage([]),
      servers: [],
    },
  );
}
