import { expect, test } from 'vitest';
import { everyProvider, frozenIn, SPEECH, succeed } from '../support/recognisers.js';
import { makeStudy, NAMING } from '../support/study.js';

const protocolOf = (...targets) => ({ ...NAMING, items: targets.map((target) => ({ target })) });

test('rule 4, no answer key in stage 1: the same sound under other targets gives the same requests and artifacts', async () => {
  const { asr, files, servers } = await everyProvider();
  const frozen = [];
  let told = '';
  // What is said or written, and then words that are nearly so, to which a biased or corrected transcript would move.
  for (const protocol of [protocolOf('ladder', 'umbrella', 'kettle'), protocolOf('latter', 'umbrellas', 'nettle')]) {
    const cohort = `participant,task,audio,start,end\nP1,naming,speech.opus,${SPEECH.start},${SPEECH.end}`;
    const study = makeStudy({
      study: { asr },
      files: { ...files, 'protocols/naming.yaml': protocol, 'cohort.csv': cohort },
    });
    await succeed(study, 'freeze');
    frozen.push(Object.fromEntries(frozenIn(study).map(({ asr, bytes }) => [asr, String(bytes)])));
    told += study.read('told.jsonl');
  }
  expect(Object.keys(frozen[0])).toHaveLength(6);
  expect(frozen[1]).toEqual(frozen[0]);

  for (const { requests } of Object.values(servers)) {
    const [first, second] = requests.map(({ url, options, audio }) => ({ url, options, audio }));
    expect(second).toEqual(first);
    told += requests.map(({ url, headers, body }) => url + JSON.stringify(headers) + body.toString('latin1')).join();
  }
  expect(told).toContain('audio.wav');
  expect(told).not.toMatch(/ladder|latter|umbrella|[kn]ettle/i);
});

test('rule 4, no answer key in stage 1: no provider has a setting that could carry the targets', async () => {
  const { asr, files, servers } = await everyProvider();
  const biased = {
    whisper: { ...asr.whisper, prompt: 'kettle' },
    ctc: { ...asr.ctc, hotwords: ['kettle'] },
    deepgram: { ...asr.deepgram, options: { keyterm: ['kettle'] } },
    openai: { ...asr.openai, options: { prompt: 'kettle' } },
    command: { ...asr.command, command: [...asr.command.command, '--prompt', 'kettle'] },
    import: { ...asr.import, replace: { cattle: 'kettle' } },
  };
  const study = makeStudy({ study: { asr: biased }, files });
  const { status, output } = await study.cli(['freeze', '--yes']);
  expect(status).toBe(2);
  for (const name of Object.keys(biased)) expect(output).toMatch(new RegExp(`line \\d+: .*asr\\.${name}\\b`));
  expect(output.match(/could tell the recogniser the answers/g).length).toBeGreaterThanOrEqual(3);
  expect([...servers.deepgram.requests, ...servers.openai.requests, ...study.list('artifacts')]).toEqual([]);
});
