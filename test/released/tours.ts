// The pinned lists were recorded on these tours and studies. Each step fills keys that they name, so leave it as it is.
import { chmodSync, cpSync } from 'node:fs';
import { delimiter } from 'node:path';
import { chatServer } from '../support/chat-server.js';
import { makeStudy, studyAt, temporaryFolder } from '../support/study.js';
import type { Observer } from './observer.js';
import { audioStudy, gridStudy } from './studies.js';

const EVERY_FILTER =
  '--task naming --asr verbatim --scorer lexical --condition native --participant P01 --where task=naming --limit 1';
const VERDICT = {
  score: 'incorrect',
  said: 'fiddle',
  note: 'Hard to hear.',
  causes: [{ asr: 'typed', cause: 'misjudged' }],
};

/** A study's life: run, seal, review, look into a case, withdraw, correct the inputs, compare. */
export async function useGridStudy(seen: Observer) {
  const study = await gridStudy();
  const run = seen.run.bind(seen, study);
  const failing = { when: 'calls fail' };
  await Promise.all([run('references check'), run('run', ['--out', study.path('before')], failing)]);
  await run('seal');
  await Promise.all([seen.serve(study, 'review', ruleOnItems), run('show'), exchangePacket(seen, study)]);
  // A case's tag changes, and a replay under `text` has to skip the other ASR system's cases.
  const [native, text] = [{ view: 'native' }, { view: 'text', asr: ['machine'] }];
  study.set({ validInput: { where: { site: ['north'] } }, conditions: { native, text } });
  const { cases } = await run('cases', ['--sample', '100']);
  const { id } = cases.find(
    ({ recording, cell, item }) =>
      recording.participant === 'P1' && cell.scorer === 'model' && cell.asr === 'typed' && item === 3,
  );
  await Promise.all([
    run('cases isolate', [id]),
    run('cases replay', ['--scorer', 'model', '--from', 'model', '--under', 'text'], { when: 'a case is not fixed' }),
    run('audit', ['--replies', '--strict'], { when: 'it is strict and has a finding' }),
  ]);

  await run('withdraw', ['P2', '--yes']);
  study.write('prompts/default.md', `Take care.\n${study.read('prompts/default.md')}`);
  study.write('naming.csv', study.read('naming.csv').replaceAll('A,correct,correct', 'A,correct,incorrect'));
  study.set({ conditions: { native } });
  await Promise.all([run('plan'), run('cases show', [id])]);
  await run('score', [], failing);
  await Promise.all([run('evaluate'), run('status'), run('verify')]);
  await Promise.all([
    seen.readReport(study),
    run('compare', [study.path('before'), study.path('reports'), '--note', '--reason', 'A typing error.']),
  ]);
}

/** Every route of the review, with two reviewers who differ. */
async function ruleOnItems(ask) {
  const [ann, ben] = ['Ann', 'Ben'].map((reviewer) => ({ reviewer, filter: {} }));
  const sheets = [];
  for (const participant of ['P1', 'P2', 'P3', 'P4', 'P12']) {
    sheets.push(...((await ask('POST /api/participant', { reviewer: 'Ann', participant }))?.sheets ?? []));
  }
  const items = sheets.flatMap((sheet) => sheet.items).filter(({ compared }) => compared);
  const violin = items.find(({ item }) => item === 3)?.id;
  await ask('POST /api/rule', { ...ben, id: violin, verdict: { ...VERDICT, score: 'correct' } });
  for (const { id, item } of items) {
    const verdict = item === null ? { ...VERDICT, score: 2 } : VERDICT;
    // Twice, so that the undoing leaves a ruling to show.
    await ask('POST /api/rule', { ...ann, id, verdict });
    await ask('POST /api/rule', { ...ann, id, verdict });
    await ask('POST /api/item', { ...ann, id });
    await ask('POST /api/undo', { ...ann, id });
    if (id !== violin) await ask('POST /api/undo', { ...ann, id });
  }
  await ask('GET /');
  await ask('POST /api/overview');
  await ask('POST /api/queue', { ...ann, offset: 0 });
  await ask('POST /api/participant', { reviewer: 'Ann', participant: 'P1' });
  await ask('POST /api/exchange', { reviewer: 'Ann', id: violin, cell: 0 });
  await ask('GET /api/clip/:key', sheets[0]?.key);
  await ask('GET /api/sound/:key', sheets[0]?.key);
  await ask('POST /api/item', { ...ann, id: 'absent' });
  await ask('POST /api/queue', {});
}

/** Exports a packet, and imports a ruling as its page would save it. */
async function exchangePacket(seen: Observer, study) {
  const { id: packet } = await seen.run(study, 'review export', [study.path('packet.html')]);
  const recording = { participant: 'P1', task: 'naming', visit: '', take: 1 };
  const stamp = { id: 'a'.repeat(24), reviewer: 'Dee', at: '2026-01-01T00:00:00.000Z' };
  const entries = [{ type: 'ruling', ...stamp, recording, item: 3, mode: 'open', ...VERDICT }];
  study.write('rulings.json', JSON.stringify({ earwitness: 'rulings', format: 1, packet, entries }));
  await seen.run(study, 'review import', [study.path('rulings.json')]);
}

/** What only audio brings: a hosted recogniser and its failures, cuts, and sound. Then the evidence is damaged. */
export async function useAudioStudy(seen: Observer) {
  const study = await audioStudy();
  const env = { DEEPGRAM_API_KEY: 'key' };
  const run = (command, args = [], when = '') => seen.run(study, command, args, { when, env });
  await Promise.all([run('check'), run('plan')]);
  await run('freeze', [], 'calls fail');
  await run('score', [], 'calls fail');
  await run('show');
  await seen.serve(study, 'review', async (ask) => {
    const asking = { reviewer: 'Ann', filter: {} };
    const queue = await ask('POST /api/queue', { ...asking, offset: 0 });
    const page = await ask('POST /api/item', { ...asking, id: queue?.rows[0].id });
    await ask('GET /api/clip/:key', page?.sheet.key);
    await ask('GET /api/sound/:key', page?.sheet.key);
  });

  const damaged = studyAt(temporaryFolder());
  cpSync(study.dir, damaged.dir, { recursive: true });
  damaged.write(damaged.list('artifacts')[0], 'WEBVTT\n');
  for (const command of ['verify', 'show']) await seen.run(damaged, command, [], { when: 'evidence is damaged' });

  await seen.serve(study, 'mark', async (ask) => {
    await ask('GET /');
    const key = (await ask('POST /api/sessions'))?.[0].key;
    await ask('GET /api/clip/:key', key);
    await ask('GET /api/sound/:key', key);
    await ask('POST /api/cut', { key, task: 'again', start: 20, end: 25, newTake: false });
  });
}

/** Setting up: the demo, a new study and its workbooks, a model's files, and inputs that are wrong. */
export async function useNewStudies(seen: Observer) {
  const demo = studyAt(temporaryFolder());
  await seen.run(demo, 'demo', EVERY_FILTER.split(' '));
  seen.report.add('evaluation.json', JSON.parse(demo.read('reports/evaluation.json')));

  const [audio, study] = [studyAt(temporaryFolder()), studyAt(temporaryFolder())];
  for (const name of ['P1_naming.opus', 'spare.opus']) cpSync(demo.path('audio/P01.opus'), audio.path(name));
  await seen.run(study, 'init', ['--list']);
  await seen.run(study, 'init', ['--from', audio.dir]);
  await seen.run(study, 'references template');

  const modelFiles = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'onnx/model_quantized.onnx'];
  const small = makeStudy({
    study: { scorers: { meaning: { provider: 'embedding', model: 'model' } } },
    files: {
      ...Object.fromEntries(modelFiles.map((file) => [`model/${file}`, '{}'])),
      'cohort.csv': 'participant,task,audio,include\nP1,naming,,yes\n',
      'scores.csv': 'ID,Item 1,Item 2,Item 3,Weather\nP1,1,0,1,fine\n',
    },
  });
  await seen.run(small, 'models pull');
  await seen.run(small, 'references draft', [small.path('scores.csv')]);
  await seen.run(small, 'submit', ['--dry-run']);

  const wrong = { when: 'an input is wrong' };
  small.set({ scorers: { served: { provider: 'openai', model: 'model', serve: ['no-such-server', '{port}'] } } });
  small.write('cohort.csv', 'participant,task,audio\nP1,naming,\nP2,spelling,\n');
  await Promise.all([seen.run(small, 'check', [], wrong), seen.run(small, 'status', [], wrong)]);
  await seen.run(small, 'status', ['--no-such-flag'], { when: 'a flag is unknown' });
}

/** Needs a POSIX shell, for the scripts that stand in for Slurm, and POSIX signals. */
export async function useSlurmAndSignals(seen: Observer) {
  await Promise.all([submitJobs(seen), interruptRun(seen)]);
}

async function submitJobs(seen: Observer) {
  const study = makeStudy();
  const listsJobs = 'for a; do case $a in --name=*) n=${a#*=}; echo "7|${n%%,*}|RUNNING";; esac; done';
  for (const [program, script] of Object.entries({ sbatch: 'echo 7', squeue: listsJobs, sacct: 'true' })) {
    study.write(`bin/${program}`, `#!/bin/sh\n${script}\n`);
    chmodSync(study.path(`bin/${program}`), 0o755);
  }
  const env = { PATH: study.path('bin') + delimiter + process.env.PATH };
  await seen.run(study, 'submit', [], { env, when: 'Slurm takes the jobs' });
  await seen.run(study, 'status', [], { env, when: 'a job is running' });
}

async function interruptRun(seen: Observer) {
  const chat = await chatServer(() => void running.child.kill('SIGINT'));
  const running = makeStudy({ study: { scorers: { model: chat.scorer() } } }).start(['run', '--json']);
  seen.noteEnd('run', 'it is interrupted', await running.finished);
}
