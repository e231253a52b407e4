import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeStudy } from '../support/study.js';
import { compareWithLibrary, context, defineWhisper, DEMO, TINY } from '../support/whisper.js';

test("on a third of the demo, our loop hears what the library's own pipeline hears", async () => {
  const tasks = Object.fromEntries(['naming', 'fluency', 'span'].map((task) => [task, 'protocols/naming.yaml']));
  const study = makeStudy({ study: { tasks, asr: { whisper: TINY } } });
  for (const name of ['audio', 'cohort.csv']) cpSync(join(DEMO, name), study.path(name), { recursive: true });
  expect((await study.cli(['freeze', '--limit', '4'])).status).toBe(0);
  const { windows, changed } = await compareWithLibrary(study, ({ participant }) => `audio/${participant}.opus`);
  expect(windows).toBeGreaterThan(20);
  expect(changed).toEqual([]);
});

test.each([
  ['a multilingual model', { model: 'Xenova/whisper-tiny' }],
  ['short windows', { windowSeconds: 12 }],
])('%s can transcribe', async (_, settings) => {
  const recogniser = await defineWhisper(settings).open(context);
  const heard = await recogniser
    .transcribe({ path: join(DEMO, 'audio/P01.opus'), end: 25 }, context)
    .finally(recogniser.close);
  expect(JSON.parse(heard.bytes).text).toMatch(/picture.*rabbit.*umbrella.*lighthouse/is);
});
