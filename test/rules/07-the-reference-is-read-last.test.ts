import { describe, expect, test } from 'vitest';
import { makeStudy } from '../support/study.js';

/** Loaded before the command: it logs every path that the process opens, lists or looks at. */
const SPY = `
  const fs = require('fs');
  const log = fs.openSync(process.env.SPY_LOG, 'a');
  const { writeSync } = fs;
  for (const api of [fs, fs.promises]) {
    for (const name of Object.keys(api).filter((key) => /^(open|readFile|readdir|stat|exists|access|createReadStream)/.test(key))) {
      const real = api[name];
      api[name] = Object.assign((path, ...rest) => (writeSync(log, path + '\\n'), real(path, ...rest)), real);
    }
  }
  require('module').syncBuiltinESMExports();`;

describe('rule 7: the reference is read last', () => {
  test('only evaluation opens the mapping, the workbooks, the rulings or the cases', async () => {
    const study = makeStudy({
      study: { use: { asr: 'verbatim', scorer: 'lexical', reviewBelow: 1 }, spotCheck: { share: 1 } },
      files: {
        'spy.cjs': SPY,
        'references/scores.csv': 'ID,Item 1,Item 2,Item 3\nP1,1,1,0\n',
        'references.yaml': {
          sources: [{ file: 'references/scores.csv', task: 'naming', participant: 'ID', items: 'Item {n}' }],
        },
      },
    });
    const opened = async (...args) => {
      study.write('spy.log', '');
      const result = await study.cli(args, {
        node: ['--require', study.path('spy.cjs')],
        env: { SPY_LOG: study.path('spy.log') },
      });
      expect(result.status, result.output).toBe(0);
      const paths = study
        .read('spy.log')
        .split('\n')
        .filter((path) => path.startsWith(study.dir));
      expect(paths).toContain(study.path('cohort.csv'));
      return paths.filter((path) => /references|rulings|cases/.test(path.slice(study.dir.length)));
    };
    for (const command of [['check'], ['plan'], ['freeze'], ['score'], ['status'], ['show', 'P1']]) {
      expect(await opened(...command), command[0]).toEqual([]);
    }
    for (const command of [['scores'], ['review', 'export', study.path('packet.html')]]) {
      const others = (await opened(...command)).filter((path) => !path.startsWith(study.path('rulings')));
      expect(others, command[0]).toEqual([]);
    }
    expect(await opened('evaluate')).toContain(study.path('references/scores.csv'));
  });

  test('both stages work with the reference absent or unreadable', async () => {
    for (const files of [{}, { 'references.yaml': '{{{ not yaml' }]) {
      const study = makeStudy({ files });
      for (const command of ['freeze', 'score'])
        expect(await study.cli([command, '--json'])).toMatchObject({ status: 0, json: { done: 1 } });
    }
  });
});
