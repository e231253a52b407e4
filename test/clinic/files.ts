// The study as the clinic keeps it: one recording and one transcript for each visit, and the raters' own sheets.
import ExcelJS from 'exceljs';
import { wavOf } from '../support/audio.js';
import * as story from './story.js';

const { cutsOf, DISPUTES, nameOf, PICTURES, SPLIT, UNITS, VISITS, WORDS } = story;

const studyFile = (baseUrl) => `format: 1
cohort: cohort.csv
tasks:
  naming: protocols/naming.yaml
  recall: protocols/recall.yaml
  picture: protocols/picture.yaml
asr:
  zoom: { provider: import, format: vtt, files: 'zoom/{participant}-{visit}.vtt', covers: session }
  nova: { provider: import, format: deepgram, files: 'nova/{participant}-{visit}.json', covers: session }
  typed: { provider: import, format: chat, files: 'typed/{participant}-{visit}.cha', covers: session, human: true }
scorers:
  model: { provider: openai, model: model, baseUrl: '${baseUrl}' }
conditions:
  parts: { view: native, itemsPerCall: 60 }
batteries:
  screen:
    scores:
      total: { linear: { of: { naming.total: 1, recall.total: 1, picture.units: 1, bonus: 1 } } }
      bonus: { bands: { of: cohort.education, from: [[0, 1], [13, 0]] } }
      rate: { ratio: { of: picture.units, to: picture.minutes } }
subgroups: [age, visit]
bands:
  age: [60, 70]
`;

const REFERENCES = `primary: A
sources:
  - { file: references/naming.xlsx, task: naming, participant: ID, visit: Visit, rater: Rater, items: 'Item {n}' }
  - { file: references/disputes.csv, task: naming, layout: long, participant: ID, visit: Visit, rater: Consensus, item: Item, score: Settled }
  - { file: references/recall.csv, task: recall, participant: ID, visit: Visit, rater: A, items: '{target}' }
  - { file: references/picture.csv, task: picture, participant: ID, visit: Visit, rater: A, items: '{target}' }
tasks:
  naming: { primary: { agreed: [A, B], else: Consensus } }
  screen: { cutoff: 155 }
`;

const protocol = (name, shape, targets, more = {}) => ({
  format: 1,
  name,
  shape,
  guidance: 'Credit what the participant says.',
  labels: { correct: { points: 1, meaning: 'Said it.' }, incorrect: { points: 0, meaning: 'Anything else.' } },
  items: targets.map((target) => ({ target })),
  ...more,
});

/** Each file's content by its path, but for the prompt. */
export async function clinicFiles(baseUrl) {
  const described = VISITS.filter(({ seconds }) => seconds);
  const settled = DISPUTES.filter((dispute) => 'settled' in dispute);
  return {
    'study.yaml': studyFile(baseUrl),
    'protocols/naming.yaml': protocol('Long naming', 'items', PICTURES),
    'protocols/recall.yaml': protocol('Five words', 'list', WORDS),
    'protocols/picture.yaml': protocol('The farm', 'items', UNITS, { scores: { units: { sum: {} } } }),
    'cohort.csv': csv([
      ['participant', 'visit', 'task', 'audio', 'start', 'end', 'section', 'age', 'education'],
      ...VISITS.flatMap(cohortRows),
    ]),
    ...Object.assign({}, ...VISITS.map(audioOf), ...VISITS.map(transcriptsOf)),
    'references.yaml': REFERENCES,
    'references/naming.xlsx': await namingWorkbook(),
    'references/disputes.csv': csv([
      ['ID', 'Visit', 'Item', 'Settled'],
      ...settled.map((dispute) => [...dispute.visit.split('-'), dispute.item, dispute.settled]),
    ]),
    'references/recall.csv': sheetOf(VISITS, WORDS, 'recalled'),
    'references/picture.csv': sheetOf(described, UNITS, 'units'),
  };
}

const csv = (rows) => rows.map((row) => `${row.join()}\n`).join('');
const firstRight = (targets, count) => targets.map((_, index) => Number(index < count));

/** Education is typed on one row of each visit. */
function cohortRows(visit) {
  const audio = Object.keys(audioOf(visit)).join('|');
  return Object.entries(cutsOf(visit)).map(([task, cut], index) => {
    const section = visit.typed === 'sections' ? `${task} task` : '';
    return [visit.id, visit.visit, task, audio, ...cut, section, visit.age, index === 0 ? visit.education : ''];
  });
}

/** A hum of each visit's own, at a low rate to keep the files small. */
function audioOf(visit) {
  const rate = 200;
  const hum = (seconds) =>
    wavOf(Buffer.alloc(seconds * rate * 2, Buffer.from([0, visit.age, 0, 0, 0, 0, 0, 0])), { rate });
  const name = `audio/${nameOf(visit)}`;
  if (nameOf(visit) !== SPLIT.visit) return { [`${name}.wav`]: hum(285) };
  return { [`${name}a.wav`]: hum(SPLIT.at), [`${name}b.wav`]: hum(285 - SPLIT.at) };
}

function transcriptsOf(visit) {
  const name = nameOf(visit);
  return {
    [`zoom/${name}.vtt`]: captionsOf(story.heardByZoom(visit)),
    [`nova/${name}.json`]: deepgramReplyOf(story.heardByNova(visit)),
    ...(visit.typed && { [`typed/${name}.cha`]: chatOf(story.turnsOf(visit), visit.typed) }),
  };
}

function captionsOf(turns) {
  const clock = (seconds) => new Date(seconds * 1000).toISOString().slice(11, 23);
  const cues = turns.map(({ start, end, examiner, text }, index) => {
    return `${index + 1}\n${clock(start)} --> ${clock(end)}\n${examiner ? 'Ann Hale' : 'Bo Marsh'}: ${text}\n`;
  });
  return ['WEBVTT\n', ...cues].join('\n');
}

function deepgramReplyOf(turns) {
  const utterances = turns.map(({ start, end, examiner, text }) => {
    const speaker = examiner ? 0 : 1;
    const words = text.split(' ').map((word) => ({ word, start, end, speaker }));
    return { start, end, channel: 0, speaker, transcript: text, words };
  });
  const whole = {
    transcript: turns.map(({ text }) => text).join(' '),
    words: utterances.flatMap(({ words }) => words),
  };
  const metadata = { request_id: 'made-up', duration: turns.at(-1).end, channels: 1 };
  return JSON.stringify({ metadata, results: { channels: [{ alternatives: [whole] }], utterances } });
}

function chatOf(turns, placedBy) {
  const lines = turns.flatMap(({ start, end, examiner, text, task }, index) => {
    const tier = `*${examiner ? 'INV' : 'PAR'}:\t${text} .`;
    if (placedBy === 'times') return `${tier} \x15${start * 1000}_${end * 1000}\x15`;
    const opens = task && turns[index - 1]?.task !== task ? [`@Bg:\t${task} task`] : [];
    const closes = task && turns[index + 1]?.task !== task ? [`@Eg:\t${task} task`] : [];
    return [...opens, tier, ...closes];
  });
  return ['@UTF8', '@Begin', '@Participants:\tPAR Participant, INV Investigator', ...lines, '@End\n'].join('\n');
}

async function namingWorkbook() {
  const workbook = new ExcelJS.Workbook();
  const sheet = workbook.addWorksheet('Naming');
  sheet.addRow(['ID', 'Visit', 'Rater', ...PICTURES.map((_, index) => `Item ${index + 1}`)]);
  for (const visit of VISITS) {
    for (const rater of ['A', 'B']) {
      const points = firstRight(PICTURES, visit.named);
      for (const dispute of DISPUTES.filter((one) => one.visit === nameOf(visit)))
        points[dispute.item - 1] = dispute[rater];
      sheet.addRow([visit.id, visit.visit, rater, ...points]);
    }
  }
  return Buffer.from(await workbook.xlsx.writeBuffer());
}

function sheetOf(visits, targets, count) {
  const rows = visits.map((visit) => [visit.id, visit.visit, ...firstRight(targets, visit[count])]);
  return csv([['ID', 'Visit', ...targets], ...rows]);
}
