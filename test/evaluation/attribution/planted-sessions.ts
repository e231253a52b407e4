/** Made-up naming sessions, and recognisers and scorers whose faults are known. Nothing here knows how labels are given. */

/** The target, a near miss, a related word, a mishearing, and a name that clinicians accept and the protocol does not list. */
export const PICTURES = `
  chair share table cheer seat, window widow door wind casement, bottle bobble glass battle flask,
  rabbit rabbick mouse rapid hare, ladder latter stairs leather steps, umbrella umbella rain vanilla parasol,
  kettle kennel saucepan cattle boiler, penguin pengin duck pending emperor, trumpet crumpet drum trump cornet,
  lighthouse lifehouse tower lightest beacon, parachute parashoop balloon parasite chute, windmill winmill farm windy mill,
  lantern lanter candle intern lamp, tambourine tamboreen cymbal tangerine timbrel, metronome metrodome clock metro timer`
  .split(',')
  .map((words) => words.trim().split(' '))
  .map(([target, near, related, misheard, synonym]) => ({ target, near, related, misheard, synonym }));

const PROMPTS = ['What is this?', 'And this one?', 'Next one.', 'Here is another picture.', 'Good, and this?', ''];
const CARRIERS = ['A #.', 'A #.', '#.', 'That is a #.', 'Um, a #.', 'Oh, I think a #.', '#s.'];
const STRAY_WORDS = ['the', 'in', 'at', 'uh', 'it', 'yeah', 'so'];
const TIME_LIMIT = 20;

const examiner = (text) => ({ speaker: 'examiner', text, pause: 0.6 });
const participant = (text, word, pause = 1.5) => ({ speaker: 'participant', text, word, pause });

/** How often each kind of answer comes among the right ones, and among the wrong ones. */
const RIGHT = [
  [88, ({ target }, say) => [say(target)]],
  [8, ({ target, related }, say) => [say(related), participant(`No, a ${target}.`, target)]],
  [4, ({ synonym }, say) => [say(synonym)]],
];
const WRONG = [
  [28, ({ related }, say) => [say(related)]],
  [22, ({ near }, say) => [say(near)]],
  [14, () => [participant("I don't know.")]],
  [8, () => []],
  [8, ({ target }, say) => [participant('What is it called?'), examiner(`It is a ${target}.`), say(target)]],
  [6, ({ target }) => [participant("I don't know."), examiner(`That was a ${target}.`)]],
  [6, ({ target }, say) => [examiner(`It starts with ${target.slice(0, 2)}.`), say(target)]],
  [5, ({ target, related }, say) => [say(target), participant(`No, a ${related}.`, related)]],
  [3, ({ target }, say) => [{ ...say(target), pause: TIME_LIMIT + 5 }]],
];

/** What was said at each picture. Participants differ in how many they name, and in how clearly they speak. */
export function sessionOf(random) {
  const ability = 0.45 + 0.53 * Math.sqrt(random());
  const say = (word) => participant(oneOf(random, CARRIERS).replace('#', word), word, 1 + 3 * random());
  const items = PICTURES.map((picture) => {
    const prompt = oneOf(random, PROMPTS);
    const answer = byWeight(random, random() < ability ? RIGHT : WRONG)(picture, say);
    return [...(prompt ? [examiner(prompt)] : []), ...answer];
  });
  return { items, unclarity: 2 * random() };
}

/** A recogniser drops, mishears and repairs answers, gives turns to the wrong speaker, and garbles words that do not matter. */
export function recognise(random, { items, unclarity }, { hasSpeakers }) {
  const happens = (rate) => random() < rate * unclarity;
  return items.map((turns, place) =>
    turns.flatMap((turn) => {
      if (happens(0.04)) return [];
      const { near, target, misheard } = PICTURES[place];
      let { word, speaker } = turn;
      if (word === near && random() < 0.4) word = target;
      else if (word && happens(0.04)) word = misheard;
      if (happens(0.03)) speaker = speaker === 'examiner' ? 'participant' : 'examiner';
      const words = (turn.word ? turn.text.replace(turn.word, word) : turn.text).split(' ');
      const garbled = words.map((one, at) =>
        at < words.length - 1 && happens(0.08) ? oneOf(random, STRAY_WORDS) : one,
      );
      const pause = Math.max(0, turn.pause + random() - 0.5);
      return { speaker: hasSpeakers ? speaker : undefined, text: garbled.join(' '), pause };
    }),
  );
}

/** The decision that these turns call for, from their words alone, as a reader with these blind spots would give it. */
export function judge(turns, picture, blindSpots = []) {
  const misses = (spot) => blindSpots.includes(spot);
  const names = ['target', 'near', 'related', 'misheard', 'synonym'];
  const credited = ['target', ...(misses('synonyms') ? [] : ['synonym']), ...(misses('near misses') ? ['near'] : [])];
  let decision = { points: 0, heard: null };
  let isHelped = false;
  for (const { speaker, text, pause } of turns) {
    const named = names.find((name) => new RegExp(`\\b${picture[name]}s?\\b`, 'i').test(text));
    if (speaker === 'examiner' || /starts with/.test(text)) {
      isHelped ||= (named === 'target' || /starts with/.test(text)) && !misses('help');
    } else if (named && !(decision.points === 1 && misses('retractions'))) {
      const isLate = pause > TIME_LIMIT && !misses('time');
      decision = { points: Number(credited.includes(named) && !isHelped && !isLate), heard: text };
    } else if (/know|called/.test(text)) decision.heard ??= text;
  }
  return decision;
}

export function captionsOf(items, voices) {
  const stamp = (seconds) => new Date(Math.round(1000 * seconds)).toISOString().slice(11, 23);
  let clock = 0;
  const cues = items.flat().map(({ speaker, text, pause }) => {
    const start = clock + pause;
    clock = start + 0.3 * text.split(' ').length;
    return `${stamp(start)} --> ${stamp(clock)}\n${speaker ? `<v ${voices[speaker]}>` : ''}${text}\n`;
  });
  return ['WEBVTT\n', ...cues].join('\n');
}

/** Clinicians write down the participant's answers where there was more to it than the target. */
export function writtenResponse(turns, picture) {
  const words = turns.flatMap(({ word }) => word ?? []);
  if (words.length === 0) return turns.some(({ speaker }) => speaker === 'participant') ? 'DK' : 'NR';
  return words.join() === picture.target && judge(turns, picture).points ? undefined : words.join(', ');
}

function oneOf(random, choices) {
  return choices[Math.floor(random() * choices.length)];
}

function byWeight(random, choices) {
  let left = 100 * random();
  return choices.find(([weight]) => (left -= weight) < 0)[1];
}
