import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import JSZip from 'jszip';
import { describe, expect, test } from 'vitest';
import { inspectCohort } from '../../src/study/cohort/cohort.js';
import { draftCohort } from '../../src/study/cohort/draft.js';
import { writeCuts } from '../../src/study/cohort/write.js';
import { folderWith, problemsOf, withParts, workbookOf } from '../support/files.js';

const read = (content: string | Buffer, others = {}) =>
  inspectCohort(folderWith({ cohort: content, ...others }), 'cohort');
const found = async (content: string | Buffer, others = {}) =>
  (await read(content, others)).problems.map(({ severity, code, place }) => `${severity} ${code} ${place}`);
const cutsOf = async (content: string | Buffer, others = {}) =>
  (await read(content, others)).recordings.map(({ start, end }) => [start, end]);

describe('reading', () => {
  test('a cohort as a European Excel saves it gives every column', async () => {
    const text =
      'Study 12;;\r\n;;\r\nParticipant;TASK;Audio;Start (s);End;Channel;Take;Exclude;Site\r\nZoë;naming;in\\a.wav;1,5;1:30;Right;2;FALSCH;Köln\r\n007;span;;NA;;mix;;moved away;\r\n';
    expect(await read(iconv.encode(text, 'windows-1252'))).toEqual({
      recordings: [
        {
          participant: 'Zoë',
          task: 'naming',
          visit: '',
          take: 2,
          audio: 'in/a.wav',
          start: 1.5,
          end: 90,
          channel: 2,
          columns: { Site: 'Köln' },
          place: 'row 4',
        },
        {
          participant: '007',
          task: 'span',
          visit: '',
          take: 1,
          exclude: 'moved away',
          columns: { Site: '' },
          place: 'row 5',
        },
      ],
      columns: ['Site'],
      problems: [],
    });
  });

  test('every problem is listed at once, each with its place', async () => {
    const rows = [
      'P01,a,,,,',
      'P01,a,,,,',
      'p1,b,,,,',
      ',a,,,,',
      'P02,a,soon,,,',
      'P03,a,9,8,,',
      'P04,a,,,0,1.5',
      '1.2E+11,a,,,,',
      'P05,a,1,2,1,1,extra',
    ];
    expect(await found(`participant,task,start,end,channel,take\n${rows.join('\n')}`)).toEqual([
      'error cohort-blank cell A5',
      'error cohort-time cell C6',
      'error cohort-cut cell D7',
      'error cohort-take cell F8',
      'error cohort-channel cell E8',
      'error id-mangled cell A9',
      'error row-too-long row 10',
      'error cohort-duplicate row 3',
      'error cohort-similar-ids row 4',
    ]);
  });

  test('a misspelt standard header is not taken for a subgroup', async () => {
    expect(await found('participant,task,exlude,from,state\nP1,a,,,')).toEqual([
      'warning cohort-column-near-miss cell D1',
      'error cohort-column-near-miss cell C1',
    ]);
    expect((await problemsOf(() => read('Subject ID,task\nP1,a')))[0]!.cure).toContain('"Subject ID"');
  });

  test('a lookalike is an error only where it says which audio to hear, and "include" is never taken for "exclude"', async () => {
    const severityOf = async (header: string, value: string) =>
      (await read(`participant,task,${header}\nP1,a,${value}`)).problems.map(({ severity }) => severity).join();
    for (const header of ['file', 'stop', 'languages', 'visits']) expect(await severityOf(header, 'x')).toBe('warning');
    for (const [header, value] of Object.entries({ stop: '1:30', strat: '12', chanel: 'left', cut: 'a.TextGrid' })) {
      expect(await severityOf(header, value)).toBe('error');
    }
    for (const header of ['task start,task end', 'onset,offset', 'start (min),end (min)', 'start,duration']) {
      expect(await severityOf(header, '2,8')).toContain('error');
    }
    expect(await severityOf('onset,duration', '2,8')).toBe('');
    expect((await read('participant,task,Include\nP1,a,yes')).problems).toMatchObject([
      { severity: 'warning', code: 'cohort-column-include', cure: expect.stringContaining('--where') },
    ]);
  });

  test('a second header in another order is an error, and the same header again is not', async () => {
    const first = 'participant,task,start,end\nP1,a,1,2\n';
    expect(await found(`${first}participant,task,end,start\nP2,a,3,4`)).toEqual(['error header-changed row 3']);
    expect(await found(`${first}task,participant,start,end\na,P2,3,4`)).toEqual(['error header-changed row 3']);
    expect(await found(`${first}Participant,Task,Start,End\nP2,a,3,4`)).toEqual([]);
  });

  test('a hidden standard column is reported', async () => {
    const bytes = await workbookOf(
      {
        A: [
          ['participant', 'task', 'exclude'],
          ['P1', 'a', 'x'],
        ],
      },
      (sheet) => {
        sheet.getColumn(3).hidden = true;
      },
    );
    expect(await found(bytes)).toEqual(['warning cohort-column-hidden sheet "A", cell C1']);
  });

  test('1:30 is ninety seconds though Excel stored a time of day, and 01:30:00 is refused as ambiguous', async () => {
    const typed = (format: string) =>
      workbookOf(
        {
          Notes: [['read me']],
          A: [
            ['participant', 'task', 'start', 'end'],
            ['P1', 'a', 1.5 / 24, 2.75 / 24],
          ],
        },
        (_, book) => {
          for (const address of ['C2', 'D2']) book.getWorksheet('A')!.getCell(address).numFmt = format;
        },
      );
    expect(await cutsOf(await typed('h:mm'))).toEqual([[90, 165]]);
    expect(await found(await typed('hh:mm:ss'))).toEqual([
      'error cohort-time sheet "A", cell C2',
      'error cohort-time sheet "A", cell D2',
    ]);
    expect(await cutsOf('participant,task,start,end\nP1,a,1:30:00,1:31:05')).toEqual([[5400, 5465]]);
  });

  test('1,234 is read only where the file shows which mark it uses', async () => {
    expect(await found('participant,task,start\nP1,a,"1,234"')).toEqual(['error cohort-time cell C2']);
    expect(await cutsOf('participant;task;start;end\nP1;a;1,234;20')).toEqual([[1.234, 20]]);
    expect(await cutsOf('participant,task,start,end\nP1,a,1.234,"1,300.5"')).toEqual([[1.234, 1300.5]]);
  });

  test("cuts come from the label with the task's name, or the one that the cell names", async () => {
    const labels = { 'cuts/a.txt': '1\t5\tNaming\n6\t9\tanimals\n10\t12\ttwice\n13\t14\ttwice\n15\t15\tpoint\n' };
    expect(await cutsOf('participant,task,cuts\nP1,naming,cuts\\a.txt\nP1,fluency,cuts/a.txt#animals', labels)).toEqual(
      [
        [1, 5],
        [6, 9],
      ],
    );
    const bad = ['span', 'twice', 'point'].map((task) => `P1,${task},cuts/a.txt`);
    expect(await found(`participant,task,cuts\n${bad.join('\n')}`, labels)).toEqual(
      [2, 3, 4].map((row) => `error cohort-cut-label row ${row}`),
    );
  });

  test('any rows give problems or sound recordings', async () => {
    const cell = fc.constantFrom('', 'P1', 'p01', '1', '-1', '1:30', '0:61', '1,5', '1e99', 'NA', '#N/A', 'left', '"');
    const rows = fc.array(
      fc.array(cell, { maxLength: 7 }).map((cells) => cells.join(';')),
      { maxLength: 4 },
    );
    await fc.assert(
      fc.asyncProperty(rows, async (lines) => {
        await problemsOf(async () => {
          const { recordings, problems } = await read(`participant;task;start;end;take;channel\n${lines.join('\n')}`);
          const isSound = recordings.every(
            ({ start = 0, end = Infinity, take }) => start >= 0 && end > start && take >= 1,
          );
          expect(isSound || problems.length > 0).toBe(true);
        });
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

describe('writing cuts', () => {
  const session = { participant: 'Zoë', visit: '', take: 1 };
  const cuts = [
    { ...session, task: 'naming', start: 1.234, end: 60 },
    { ...session, task: 'span', start: 61, end: 90.5 },
  ];

  test('a CSV file keeps its encoding, delimiter, title and other columns, and gains a row for a further task', async () => {
    const before = 'sep=;\r\nMy study\r\nparticipant;task;audio;form;site\r\nZoë;naming;a.wav;B;"Köln; Süd"\r\n';
    const dir = folderWith({ 'cohort.csv': iconv.encode(before, 'windows-1252') });
    await writeCuts(dir, 'cohort.csv', cuts);
    expect(iconv.decode(readFileSync(join(dir, 'cohort.csv')), 'windows-1252').split('\r\n')).toEqual([
      'sep=;',
      'My study',
      'participant;task;audio;form;site;start;end',
      'Zoë;naming;a.wav;B;"Köln; Süd";1,2340;60',
      'Zoë;span;a.wav;;"Köln; Süd";61;90,5',
      '',
    ]);
    expect((await inspectCohort(dir, 'cohort.csv')).recordings).toMatchObject(cuts);
  });

  test('a workbook keeps its other sheets and parts, and seconds do not take on a time format', async () => {
    const plain = await workbookOf(
      {
        A: [
          ['participant', 'task', 'start', 'site'],
          ['Zoë', 'naming', 0.01, '<a>'],
        ],
        B: [['kept']],
      },
      (sheet) => {
        sheet.getCell('C2').numFmt = 'h:mm';
      },
    );
    const dir = folderWith({ 'cohort.xlsx': await withParts(plain, { 'xl/charts/chart1.xml': () => '<chart/>' }) });
    await writeCuts(dir, 'cohort.xlsx', cuts);
    expect((await inspectCohort(dir, 'cohort.xlsx')).recordings).toMatchObject(
      cuts.map((cut) => ({ ...cut, columns: { site: '<a>' } })),
    );
    const zip = await JSZip.loadAsync(readFileSync(join(dir, 'cohort.xlsx')));
    expect(Object.keys(zip.files)).toEqual(
      expect.arrayContaining(['xl/charts/chart1.xml', 'xl/worksheets/sheet2.xml']),
    );
  });

  test('a cut of an unknown session changes nothing', async () => {
    const dir = folderWith({ 'cohort.csv': 'participant,task\nP1,naming\n' });
    expect(await problemsOf(() => writeCuts(dir, 'cohort.csv', cuts))).toMatchObject([{ code: 'cohort-cut' }]);
    expect(readFileSync(join(dir, 'cohort.csv'), 'utf8')).toBe('participant,task\nP1,naming\n');
  });
});

describe('drafting', () => {
  const names = [
    'P10_naming.WAV',
    'P2_digit_span.m4a',
    'old/P3_naming.mp3',
    'stray.wav',
    '._P2_naming.wav',
    'notes.txt',
  ];
  const recordings = () => folderWith(Object.fromEntries(names.map((name) => [`in/${name}`, ''])));

  test('names that fit the pattern become rows, and other recordings are listed', async () => {
    const dir = recordings();
    expect(await draftCohort(join(dir, 'in'), '{participant}_{task}', join(dir, 'study'))).toEqual({
      csv: 'participant,task,audio\nP3,naming,../in/old/P3_naming.mp3\nP2,digit_span,../in/P2_digit_span.m4a\nP10,naming,../in/P10_naming.WAV\n',
      tasks: ['naming', 'digit_span'],
      uncut: false,
      recordings: 3,
      unmatched: ['stray.wav'],
      copies: [],
      warnings: [],
    });
  });

  test('a task is one task in any case, spelt as the study or else its first file has it', async () => {
    const dir = folderWith({ 'P1_naming.wav': '', 'P2_Naming.wav': '', 'P2_SPAN.wav': '' });
    expect((await draftCohort(dir, '{Participant}_{Task}', dir, ['span'])).tasks).toEqual(['naming', 'span']);
  });

  test('an id may hold the separator', async () => {
    const dir = folderWith({ 'a/P-01-naming.wav': '', 'b/AD-X-digit-span.wav': '' });
    expect((await draftCohort(join(dir, 'a'), '{participant}-{task}', dir)).csv).toContain('\nP-01,naming,');
    expect((await draftCohort(join(dir, 'b'), '{participant}-{task}', dir, ['span', 'digit-span'])).csv).toContain(
      '\nAD-X,digit-span,',
    );
  });

  test('a pattern may span folders and name a subgroup; one that fits nothing is refused', async () => {
    const dir = recordings();
    expect((await draftCohort(join(dir, 'in'), '{site}/{participant}_*', dir)).csv).toBe(
      'participant,task,audio,site\nP3,naming,in/old/P3_naming.mp3,old\n',
    );
    expect(await problemsOf(() => draftCohort(join(dir, 'in'), 'sub-{participant}', dir))).toMatchObject([
      { code: 'cohort-pattern' },
    ]);
  });
});
