import { median } from 'es-toolkit/math/median';
import { review } from '../../src/workflows/review.js';
import { clientOf } from '../review/reviewed-study.js';

/** When a participant answered one item, from their first word to their last, in seconds of the cut. */
export interface KnownAnswer {
  participant: string;
  task: string;
  item: number;
  start: number;
  end: number;
}

/** What a reviewer would hear of these answers. A blind review draws every item. */
export async function measurePlacement(options, answers: KnownAnswer[], secondsOf: (answer: KnownAnswer) => number) {
  const app = await review({ ...options, port: 0, ...(options.blind && { agreements: 1e6 }) });
  const reviewer = clientOf(app.url).as(options.blind ? 'Blind' : 'Open');
  const sheets = [];
  for (const participant of new Set(answers.map((answer) => answer.participant)))
    sheets.push(...(await reviewer.participant(participant)).sheets);
  await app.close();
  const played = answers.map((answer) => {
    const { items } = sheets.find(
      ({ recording }) => recording.participant === answer.participant && recording.task === answer.task,
    );
    const { place } = items.find(({ item }) => item === answer.item);
    const end = Math.min(place.end ?? Infinity, secondsOf(answer));
    const holds = !place.share && place.start <= answer.start && answer.end <= end;
    return { ...answer, place, holds, seconds: end - place.start, warns: place.by !== 'turn' };
  });
  const missed = played.filter(({ holds }) => !holds);
  return {
    played,
    figures: {
      items: played.length,
      held: played.length - missed.length,
      medianSeconds: Math.round(10 * median(played.map(({ seconds }) => seconds))) / 10,
      meanSeconds: Math.round((10 * played.reduce((sum, { seconds }) => sum + seconds, 0)) / played.length) / 10,
      warned: played.filter(({ warns }) => warns).length,
      missedUnwarned: missed.filter(({ warns }) => !warns).length,
    },
  };
}
