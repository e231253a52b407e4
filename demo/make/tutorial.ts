// Makes demo/tutorial from the demo's and the example's files: npx tsx demo/make/tutorial.ts
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'csv-parse/sync';
import ExcelJS from 'exceljs';

interface Row {
  participant: string;
  task: string;
  start: string;
  end: string;
}

interface Cue {
  start: number;
  end: number;
  text: string;
}

const DEMO = fileURLToPath(new URL('..', import.meta.url));
const NEW_COHORT = ['P11', 'P12'];

const cohort = parse<Row>(read('study/cohort.csv'), { columns: true });
const isNew = ({ participant }: Row): boolean => NEW_COHORT.includes(participant);

for (const participant of new Set(cohort.map((row) => row.participant))) {
  const rows = cohort.filter((row) => row.participant === participant);
  for (const size of ['tiny', 'small']) {
    const vtt = sessionVtt(rows, (row) => recognisedCues(row, size), `what Whisper ${size} made of each task`);
    write(`${size}/${participant}.vtt`, vtt);
  }
  write(`typed/${participant}.vtt`, sessionVtt(rows, scriptCues, 'the script'));
}
writeCohort('marked.csv', 'sessions', (row) => !isNew(row) && row.task !== 'span', splitOf);
writeCohort('new-marked.csv', 'new-sessions', (row) => isNew(row) && row.task === 'naming');
await writeWorkbook();

function sessionVtt(rows: Row[], cuesOf: (row: Row) => Cue[], origin: string): string {
  const cues = rows.flatMap((row) => {
    const at = (seconds: number): string => clock(Math.min(Number(row.start) + seconds, Number(row.end)));
    return cuesOf(row).map(({ start, end, text }) => `${at(start)} --> ${at(end)}\n${text.trim()}`);
  });
  return `${['WEBVTT', `NOTE Synthetic speech: ${origin}, in the session's time.`, ...cues].join('\n\n')}\n`;
}

function recognisedCues({ participant, task }: Row, size: string): Cue[] {
  const file = `example/transcripts/whisper-${size}/${participant}-${task}.json`;
  const { segments } = JSON.parse(read(file)) as { segments: (Omit<Cue, 'end'> & { end: number | null })[] };
  return segments.map((segment) => ({ ...segment, end: segment.end ?? segment.start }));
}

function scriptCues({ participant, task }: Row): Cue[] {
  const cues = read(`study/transcripts/${participant}-${task}.vtt`).matchAll(/^(\d+):(\S+) --> (\d+):(\S+)\n(.*)/gm);
  return [...cues].map(([, m1, s1, m2, s2, text = '']) => ({
    start: Number(m1) * 60 + Number(s1),
    end: Number(m2) * 60 + Number(s2),
    text,
  }));
}

function writeCohort(file: string, folder: string, belongs: (row: Row) => boolean, split?: typeof splitOf): void {
  const header = ['participant', 'task', 'audio', 'start', 'end', ...(split ? ['split'] : [])];
  const rows = cohort.filter(belongs).map((row) => {
    const { participant, task, start, end } = row;
    return [participant, task, `../${folder}/${participant}.opus`, start, end, ...(split ? [split(row)] : [])];
  });
  write(file, `${[header, ...rows].map((cells) => cells.join()).join('\n')}\n`);
}

function splitOf({ participant }: Row): string {
  return participant <= 'P06' ? 'dev' : 'test';
}

/** The demo's workbook, less the span test and the new cohort, whose rows are the last. */
async function writeWorkbook(): Promise<void> {
  const book = await new ExcelJS.Workbook().xlsx.readFile(join(DEMO, 'study/references/synthetic-scores.xlsx'));
  book.removeWorksheet('Span');
  for (const sheet of book.worksheets) {
    sheet.eachRow((row) => {
      if (NEW_COHORT.includes(row.getCell(1).text)) row.values = [];
    });
  }
  await book.xlsx.writeFile(join(DEMO, 'tutorial/scores.xlsx'));
}

function clock(seconds: number): string {
  return new Date(Math.round(seconds * 1000)).toISOString().slice(14, 23);
}

function read(file: string): string {
  return readFileSync(join(DEMO, file), 'utf8');
}

function write(file: string, text: string): void {
  const path = join(DEMO, 'tutorial', file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
