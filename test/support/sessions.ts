import { startAsrServer } from './asr-servers.js';
import { taggedWav } from './recognisers.js';
import { makeStudy } from './study.js';

export const TWO_TASKS = { a: 'protocols/naming.yaml', b: 'protocols/naming.yaml' };

const SEGMENTS = [
  { id: 0, start: 0.2, end: 0.8, text: 'A kettle.' },
  { id: 1, start: 1.2, end: 1.8, text: 'A ladder.' },
  { id: 2, start: 4.2, end: 4.8, text: 'A violin.' },
];

const SESSION_REPLY = JSON.stringify({ text: 'A kettle. A ladder. A violin.', segments: SEGMENTS });

/** A hosted recogniser that covers the session, on six seconds of audio. Each row is `task,start,end,take,channel,language`. */
export async function sessionStudy(rows = ['a,0,2', 'b,4,6'], serverOptions = {}) {
  const server = await startAsrServer('openai', { reply: SESSION_REPLY, ...serverOptions });
  const cutting = { provider: 'openai', model: 'whisper-1', baseUrl: server.baseUrl, retries: 0, pricePerMinute: 10 };
  const hosted = { ...cutting, covers: 'session' };
  const study = makeStudy({
    study: { tasks: TWO_TASKS, asr: { hosted }, conditions: { native: { view: 'native' } } },
    files: { 'P1.wav': taggedWav({ seconds: 6 }) },
  });
  const setRows = (written) => {
    const lines = written.map((row) => `P1,P1.wav,${row}${','.repeat(6 - row.split(',').length)}\n`);
    study.write('cohort.csv', `participant,audio,task,start,end,take,channel,language\n${lines.join('')}`);
  };
  setRows(rows);
  return { study, server, hosted, cutting, setRows, options: { study: study.dir } };
}
