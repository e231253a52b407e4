import { scores } from '../../src/workflows/scores.js';
import { nameOf, openReview, runStages } from '../review/reviewed-study.js';
import { markReader } from './mark-reader.js';
import { namingOf } from './scored.js';
import { makeStudy, VERBATIM } from './study.js';

export const BY_VISIT = { verbatim: { ...VERBATIM, files: 'transcripts/{participant}-{task}-{visit}.txt' } };

/** A scored study with no reference, whose system flags what is under 0.8. `marks` are as `markReader` reads them. */
export async function usedStudy(marks: Record<string, string>, { protocol = {}, study = {}, files = {} } = {}) {
  const model = await markReader();
  const made = makeStudy({
    transcripts: marks,
    study: {
      scorers: { model: model.scorer() },
      use: { asr: 'verbatim', scorer: 'model', reviewBelow: 0.8 },
      spotCheck: { share: 0 },
      ...study,
    },
    files: { ...namingOf(Object.values(marks)[0].split(' ').length, protocol), ...files },
  });
  await runStages(made);
  return made;
}

/** Rules in a review of its own, on items named as in `P1/2`. */
export async function ruleOn(study, reviewer: string, rulings: Record<string, string | number>) {
  const as = (await openReview(study)).as(reviewer);
  const rows = await wholeQueue(as);
  for (const [name, score] of Object.entries(rulings))
    await as.rule(rows.find((row) => nameOf(row) === name).id, score);
}

export async function queuedIn(study, options = {}): Promise<string[]> {
  return (await wholeQueue((await openReview(study, options)).as('Onlooker'))).map(nameOf).sort();
}

export async function wholeQueue(as) {
  const rows = [];
  for (let page = await as.queue(); page.rows.length > 0; page = await as.queue({}, rows.length))
    rows.push(...page.rows);
  return rows;
}

/** Writes the sheet and reads it back. `score` gives a number, or a range as `2..4`; `items` gives `points decidedBy`. */
export async function sheetOf(study) {
  const result = await scores({ study: study.dir });
  const [rows, items] = [study.table('scores'), study.table('score-items')];
  return {
    result,
    rows,
    codes: result.warnings.map(({ code }) => code),
    score(participant: string, column = 'naming_total') {
      const row = rows.find((one) => one.participant === participant);
      return row[column] === '' ? `${row[`${column}_min`]}..${row[`${column}_max`]}` : Number(row[column]);
    },
    items: (participant: string) =>
      items
        .filter((one) => one.participant === participant)
        .map(({ points, decidedBy }) => `${points} ${decidedBy}`.trim()),
  };
}
