import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { decodeChecked, encodeChecked } from '../../src/artifacts/checked-json.js';
import { audit, cases, compare, evaluate, run, seal, status, verify, withdraw } from '../../src/index.js';
import { folderNameOf, INCOMPLETE_NOTICE, isStoredName, REPORT_FILES } from '../../src/metadata/layout.js';
import { uniqueName } from '../../src/metadata/record-files.js';
import { chatServer } from '../support/chat-server.js';
import { COPY_NAMES } from '../support/copy-names.js';
import { makeStudy, ROOT, studyAt, temporaryFolder } from '../support/study.js';

const ANN = folderNameOf('ANN7');
const scores = (bob) => `ID,Item 1,Item 2,Item 3\nBOB8,${bob}\nANN7,1,1,0\n`;

async function finishedStudy() {
  const study = makeStudy({
    study: { scorers: { a: (await chatServer()).scorer(), lexical: { provider: 'lexical' } } },
    transcripts: { ANN7: 'A kettle, like my sister Zelda has.', BOB8: 'A ladder.' },
    files: {
      'scores.csv': scores('0,1,0'),
      'references.yaml': { sources: [{ file: 'scores.csv', task: 'naming', participant: 'ID', items: 'Item {n}' }] },
    },
  });
  const at = { study: study.dir };
  await run(at);
  const before = studyAt(temporaryFolder());
  cpSync(study.dir, before.dir, { recursive: true });
  return {
    ...study,
    at,
    /** Brings back what the study held when it was finished. */
    restore: (from, to = from) => cpSync(before.path(from), study.path(to), { recursive: true }),
    withdraw: () => withdraw({ ...at, participant: 'ANN7', yes: true }),
    traces: () =>
      study.list().filter((file) => !/^(transcripts|scores|cohort)/.test(file) && /ANN7|Zelda/.test(study.read(file))),
  };
}
const withCode = (problems, code) => problems.filter((problem) => problem.code === code);
const bytesIn = (study, folder) => study.list(folder).map((file) => [file, readFileSync(study.path(file))]);

describe('copies of stored files', () => {
  test('never have a name that is read', () => {
    const stems = [ANN, 'first', 'calls', 'v1', uniqueName(), `${ANN}.${uniqueName()}`, `${uniqueName()}-score`];
    for (const stem of stems) {
      expect([isStoredName(stem), isStoredName(`${stem}.json`)]).toEqual([true, true]);
      const copies = [...COPY_NAMES.map((copy) => copy(stem)), `${stem}-beef`, `~$${stem}`];
      expect(copies.flatMap((name) => [name, `${name}.json`]).filter(isStoredName)).toEqual([]);
    }
  });

  test('change no result, whole or cut short, and verify names each', async () => {
    const study = await finishedStudy();
    await seal(study.at);
    await evaluate({ ...study.at, out: study.path('paper') });
    await study.withdraw();
    const results = async () => {
      // Each evaluation after a withdrawal adds a record.
      const { problems, records, ...verified } = await verify(study.at);
      const evaluated = [await evaluate(study.at), study.read('reports/report.html')];
      return [verified, evaluated, await status(study.at), await cases(study.at), await study.withdraw()];
    };
    const clean = await results();
    const { records } = await verify(study.at);
    const bob = `metadata/v1/participants/${folderNameOf('BOB8')}`;
    const copies = ['artifacts', 'metadata', 'cases']
      .flatMap((folder) => study.list(folder))
      .flatMap((file) => {
        const { dir, name, ext } = posix.parse(file);
        study.write(`${dir}/${name}-LAPTOP${ext}`, readFileSync(study.path(file)));
        study.write(`${dir}/${name} 2${ext}`, '{"check');
        return [`${dir}/${name}-LAPTOP${ext}`, `${dir}/${name} 2${ext}`];
      });
    const folders = [
      ...['attempts', 'held', 'pending', 'probes'].map((kind) => `${bob}/${kind}`),
      ...['metadata/v1/servers', 'metadata/v1/jobs', `rulings/v1/${folderNameOf('BOB8')}/log`],
    ];
    for (const file of folders.map((folder) => `${folder}/${uniqueName()} (1).json`)) {
      study.write(file, '{"check');
      copies.push(file);
    }
    const reports = bytesIn(study, 'reports');
    expect(await status(study.at)).toMatchObject({ withdrawnParticipants: 1, warnings: [] });
    expect(bytesIn(study, 'reports')).toEqual(reports);
    expect((await verify(study.at)).records).toBe(records);
    expect(await results()).toEqual(clean);
    const { problems } = await verify(study.at);
    expect(problems.map(({ code, file }) => `${code} ${file}`).sort()).toEqual(
      copies.map((file) => `stray-file ${file}`).sort(),
    );
  });
});

describe('withdraw', () => {
  test('erases copied folders at every level, which verify names, and counts what it erased', async () => {
    const study = await finishedStudy();
    const copies = {
      [`artifacts/v1/${ANN} 2`]: `artifacts/v1/${ANN}`,
      [`cases/v1/Copy of ${ANN}`]: `cases/v1/${ANN}`,
      [`metadata/v1/participants/${ANN}-LAPTOP`]: `metadata/v1/participants/${ANN}`,
      'metadata/v1/participants copy': 'metadata/v1/participants',
      'artifacts/v1 (1)': 'artifacts/v1',
      'metadata 2': 'metadata',
      'reports copy': 'reports',
    };
    for (const [to, from] of Object.entries(copies)) study.restore(from, to);
    study.write('metadata 2/v1/seals/0123456789abcdef0123.json', '');
    study.write('reports copy/manuscript.txt', 'Mine.');
    const { ok, problems } = await verify(study.at);
    expect([ok, problems.map(({ file }) => file).sort()]).toEqual([true, Object.keys(copies).sort()]);
    expect(problems.find(({ file }) => file === 'metadata 2').cure).toContain('1 file that the original lacks');
    await expect(withdraw({ ...study.at, participant: 'ANN7' })).rejects.toThrow(/in copies: .*reports copy/);

    const before = study.list();
    const { erased, copies: named, unreachable } = await study.withdraw();
    const gone = before.filter((file) => !existsSync(study.path(file)));
    const goneFrom = (folder) => gone.filter((file) => file.startsWith(folder)).length;
    expect(study.traces()).toEqual([]);
    expect(erased).toEqual({
      artifacts: 3,
      records: goneFrom('metadata'),
      rulings: 0,
      cases: 2,
      reports: 2 * Object.keys(REPORT_FILES).length,
    });
    expect(gone.filter((file) => !file.includes(ANN) && !file.startsWith('reports'))).toEqual([]);
    expect(named).toHaveLength(7);
    expect(study.list('reports copy')).toEqual(['reports copy/manuscript.txt']);
    expect(unreachable).toContainEqual({ kind: 'report', what: 'reports copy' });
  });

  test('lists, and leaves, the reports that the user has set aside', async () => {
    const study = await finishedStudy();
    study.restore('reports', 'reports-old');
    await evaluate({ ...study.at, out: study.path('reports 2') });
    const { unreachable } = await study.withdraw();
    expect(unreachable.filter(({ kind }) => kind === 'report').map(({ what }) => what)).toEqual([
      'reports 2',
      'reports-old',
    ]);
    expect(study.traces()).toEqual(expect.arrayContaining(['reports 2/items.csv', 'reports-old/items.csv']));
  });

  test('again erases what has come back, says so, and leaves what was written since', async () => {
    const study = await finishedStudy();
    study.write('reports/slurm/score.log', 'ANN7 failed.');
    await study.withdraw();
    study.restore('reports');
    study.write('reports/slurm/score.log', 'ANN7 failed.');
    expect(withCode((await verify(study.at)).problems, 'reports-returned')).toHaveLength(1);
    expect((await study.withdraw()).erased.reports).toBe(Object.keys(REPORT_FILES).length + 1);
    expect(study.list('reports')).toEqual([]);

    await evaluate(study.at);
    await evaluate({ ...study.at, share: true });
    study.write('reports/notes.txt', 'Mine.');
    const later = bytesIn(study, 'reports');
    study.write('reports/items (conflicted copy 2026-12-28).csv', 'ANN7, from a machine that was offline');
    study.restore(`artifacts/v1/${ANN}`, `artifacts/v1/${ANN} 2`);
    expect((await study.cli(['withdraw', 'ANN7'])).stdout).toContain(
      '1 in artifacts, 0 in records, 0 in rulings, 0 in cases, 1 in reports',
    );
    expect([study.traces(), bytesIn(study, 'reports')]).toEqual([[], later]);
    expect((await verify(study.at)).problems).toEqual([]);
  });

  test('by release 0.1.0, which kept no hashes, still tells later reports from earlier ones', async () => {
    const study = await finishedStudy();
    await study.withdraw();
    await evaluate(study.at);
    const tombstone = `metadata/v1/withdrawn/${ANN}.json`;
    const { reports, ...older } = decodeChecked(readFileSync(study.path(tombstone)));
    study.write(tombstone, encodeChecked(older));
    rmSync(study.path('metadata/v1/evaluations'), { recursive: true });
    expect((await study.withdraw()).erased.reports).toBe(0);
    study.restore('reports');
    expect((await study.withdraw()).erased.reports).toBe(reports.length);
  });
});

describe('a command that finishes a withdrawal', () => {
  test('says so in its result, and leaves the reports that were written since', async () => {
    const study = await finishedStudy();
    await study.withdraw();
    await evaluate(study.at);
    const later = bytesIn(study, 'reports');
    for (const command of [status, seal, audit, cases, verify]) {
      study.restore(`artifacts/v1/${ANN}`, `artifacts 2/v1/${ANN}`);
      const { warnings, problems } = await command(study.at);
      expect(withCode(warnings ?? problems, 'withdrawal-finished'), command.name).toMatchObject([
        { message: expect.stringContaining('Erased 1 stored file of 1 withdrawn participant.') },
      ]);
      expect([study.traces(), bytesIn(study, 'reports')]).toEqual([[], later]);
    }
    rmSync(study.path(`metadata/v1/withdrawn/${ANN}.erased`));
    expect([(await status(study.at)).warnings, bytesIn(study, 'reports')]).toEqual([[], later]);
  });

  test('says so once in the terminal, even where it then fails', async () => {
    const study = await finishedStudy();
    await study.withdraw();
    for (const args of [['status'], ['show', 'ANN7', '--json']]) {
      study.restore('.');
      const { stderr, json } = await study.cli(args);
      expect(stderr.match(/warning: Erased \d+ stored files .* files in reports\//g)).toHaveLength(1);
      if (json) expect(withCode(json.problems, 'withdrawal-finished')).toHaveLength(1);
      expect(study.traces()).toEqual([]);
    }
  });
});

describe('evaluate', () => {
  const node = ['--import', pathToFileURL(join(ROOT, 'test/support/fail-at-rename.mjs')).href];
  const TEXT_FILES = Object.values(REPORT_FILES).filter((name) => name !== REPORT_FILES.workbook);
  const setIn = (study) =>
    TEXT_FILES.map((name) => (existsSync(study.path(`reports/${name}`)) ? study.read(`reports/${name}`) : undefined));

  test('killed at any of its moves leaves a whole set, or a notice for every reader', async () => {
    const study = await finishedStudy();
    const old = setIn(study);
    study.write('scores.csv', scores('1,0,1'));
    await evaluate(study.at);
    const fresh = setIn(study);
    let notices = 0;
    for (let move = 1; ; move++) {
      study.restore('reports');
      const { signal } = await study.cli(['evaluate'], { node, env: { FAIL_AT: String(move) } });
      if (!signal) break;
      const left = setIn(study);
      if (!existsSync(study.path(`reports/${INCOMPLETE_NOTICE}`))) {
        expect([old, fresh]).toContainEqual(left);
        continue;
      }
      notices++;
      const isFrom = (set) => left.every((text, at) => !text || text === set[at] || text.includes('Incomplete report'));
      expect(isFrom(old) || isFrom(fresh)).toBe(true);
      if (left.includes(undefined) && left[TEXT_FILES.indexOf(REPORT_FILES.page)])
        expect(study.read('reports/report.html')).toContain('This report is incomplete');
      const incomplete = [{ code: 'report-incomplete', file: 'reports' }];
      expect((await status(study.at)).warnings).toMatchObject(incomplete);
      expect((await verify(study.at)).problems).toMatchObject(incomplete);
      await expect(compare({ old: study.dir, new: study.path('reports') })).rejects.toMatchObject({
        code: 'report-incomplete',
      });
      const { warnings } = await evaluate({ ...study.at, out: study.path('reports') });
      expect(withCode(warnings, 'draft-erased')).toHaveLength(1);
      expect(readdirSync(study.path('reports')).sort()).toEqual(Object.values(REPORT_FILES).sort());
    }
    expect(notices).toBeGreaterThan(2 * TEXT_FILES.length);
  }, 300_000);

  test('leaves the old set as it was where one of its files is held open', async () => {
    const study = await finishedStudy();
    const old = bytesIn(study, 'reports');
    study.write('scores.csv', scores('1,0,1'));
    const { json } = await study.cli(['evaluate', '--json'], { node, env: { FAIL_AT: '6', FAIL_WITH: 'EBUSY' } });
    expect([json.error, bytesIn(study, 'reports')]).toEqual(['report-in-use', old]);
    rmSync(study.path('reports/items.csv'));
    mkdirSync(study.path('reports/items.csv'));
    renameSync(study.path('reports/figures.csv'), study.path('reports/items.csv/mine.csv'));
    await expect(evaluate(study.at)).rejects.toMatchObject({ code: 'report-in-use' });
    expect(study.list('reports')).toContain('reports/items.csv/mine.csv');
  });

  test("leaves another machine's draft alone until it is old, or somebody withdraws", async () => {
    const study = await finishedStudy();
    await evaluate({ ...study.at, out: study.path('paper') });
    // No process here has this id.
    const [live, old] = ['live', 'old'].map((name) => `.earwitness-draft-4194000-0123456789-${name}`);
    const drafts = [`reports/${live}`, `paper/${live}`, `reports/${old}`];
    for (const draft of drafts) study.write(`${draft}/items.csv`, 'Zelda');
    utimesSync(study.path(`reports/${old}`), 0, Date.now() / 1000 - 7200);
    expect(withCode((await evaluate(study.at)).warnings, 'draft-erased')).toHaveLength(1);
    expect(drafts.map((draft) => existsSync(study.path(draft)))).toEqual([true, true, false]);
    await study.withdraw();
    expect(drafts.filter((draft) => existsSync(study.path(draft)))).toEqual([]);
  });
});
