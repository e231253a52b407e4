const [C, I, N, U] = ['correct', 'incorrect', 'not_given', 'uncertain'];
const [M, O] = ['mentioned', 'omitted'];
const recalls = (...trials) => [...trials.join('')].map((mark) => ({ x: 'recalled', '.': 'forgotten', '?': U })[mark]);
const times = (count, decision) => Array(count).fill(decision);
const error = (error_type, self_corrected = 'no') => ({ decision: I, error_type, self_corrected });
const entry = (heard, decision, target) => ({ heard, decision, target });

/**
 * One invented session for each ready protocol. `decisions` follow the protocol's guidance, and `scores` follow from
 * them by the arithmetic in each comment. `lexical` is what matching earns, where it can judge. A pair is a range.
 */
export const WORKED_CASES = {
  naming: {
    transcript: `Chair. A window. Jar, no, bottle. Bunny. Steps. Umbrella. A tettle. Penguin. Trumpet.
I don't know. That one is a lighthouse. Parachute. Windmill. Lamp. Tambourine. It ticks, for music.`,
    decisions: [C, C, C, C, I, C, I, C, C, I, C, C, I, C, I],
    // 15 less ladder, kettle, lighthouse, lantern and metronome. Matching credits the examiner's "lighthouse".
    scores: { total: 10 },
    lexical: { total: 11 },
  },
  'naming-cued': {
    transcript: `Spoon. Pillow. A hat? You carry water in it. Oh, a bucket. Carrot. Banjo. It starts with gi. Guitar.
Letter. It starts with en. No. A rat. It starts with squ. Squirrel. Truck. It starts with tra. No. Fruit. It starts with pi. No. Telescope.`,
    decisions: [C, C, 'semantic_cued', C, 'phonemic_cued', I, 'phonemic_cued', I, I, C, ...times(10, N)],
    // Items 5 to 9 are five failures in a row, so the telescope earns nothing. Matching sees no cues: items 1 to 5, 7 and 10.
    scores: { total: 4, uncued: 3, semantic_cued: 1, phonemic_cued: 2 },
    lexical: { total: 7, uncued: 7, semantic_cued: 0, phonemic_cued: 0 },
  },
  'naming-first-attempt': {
    transcript: 'Cup. Shoe, no, sock. Onion. Bla- blanket. Wallet. Dolpin. Fiddle. Jacket. Pocket. Potato. Magnet. It hops. Caterpillar.',
    decisions: [C, error('semantic', 'yes'), C, C, C, error('phonemic_nonword'), C, C, error('formal'), error('mixed'), C, error('description'), C],
    // 12 scored items less 5 errors; the cup is practice. Matching credits the repaired "sock".
    scores: { total: 7, semantic_errors: 2, sound_errors: 2 },
    lexical: { total: 8, semantic_errors: 0, sound_errors: 0 },
  },
  'category-fluency': {
    transcript: 'Begin. Dog, cat, polar bear, um, unicorn, horse, dogs, owl. Stop. Zebra.',
    decisions: [entry('Dog', C), entry('cat', C), entry('polar bear', C), entry('unicorn', 'intrusion'), entry('horse', C), entry('dogs', 'repetition'), entry('owl', C), entry('Zebra', 'late')],
    // Dog, cat, polar bear, horse, owl. Matching credits the late zebra.
    scores: { total: 5, repetitions: 1, intrusions: 1 },
    lexical: { total: 6, repetitions: 1, intrusions: 1 },
  },
  'letter-fluency': {
    form: 'M',
    transcript: 'Begin. Milk, Mary, moon, moons, nine, melt, night.',
    decisions: [entry('Milk', C), entry('Mary', 'intrusion'), entry('moon', C), entry('moons', 'repetition'), entry('nine', U), entry('melt', C), entry('night', U)],
    // Milk, moon, melt; "nine" and "night" may be "mine" and "might", so each of them may add to any count.
    scores: { total: [3, 5], repetitions: [1, 3], intrusions: [1, 3] },
  },
  'word-list-recall': {
    transcript: 'Tell me the words. Marble, pockets, orange, meadow, marble, thunder. That is all.',
    decisions: [entry('Marble', C, 10), entry('pockets', C, 9), entry('orange', 'intrusion', null), entry('meadow', C, 1), entry('marble', 'repetition', 10), entry('thunder', C, 8)],
    scores: { total: 4, repetitions: 1, intrusions: 1 },
    lexical: { total: 4, repetitions: 1, intrusions: 1 },
  },
  'word-list-learning': {
    transcript: `Harvest, candle, pillow, river, jacket, doctor, walnut, castle. Now you. Harvest, castle, walnut.
Again: harvest, candle, pillow, river, jacket, doctor, walnut, castle. Castle, candles, harvest, doctor, coat.
Once more: harvest, candle, pillow, river, jacket, doctor, walnut, castle. Harvest, candle, river, doctor, castle.
Earlier I read you some words. Which were they? Harvest, river, castle, and wal-`,
    decisions: recalls('x.....xx', 'xx...x.x', 'xx.x.x.x', 'x..x..?x'),
    // 3 + 4 + 5. The recording ends in what may be "walnut", so 3 or 4 of the last trial's 5 are kept.
    scores: { learning: 12, trial_1: 3, trial_2: 4, trial_3: 5, delay: [3, 4], retention: [60, 80] },
  },
  'picture-description': {
    transcript: `A lady is hanging out the washing. The old man is asleep and the cat has made off with his fish.
What about the chimney? Yes. And a little girl, she is doing something to those things.`,
    decisions: [M, M, M, M, O, M, O, O, O, M, O, M, O, M, M, O, O],
    // All four actors; the washing and the fish; hanging, sleeping and stealing. Matching credits the examiner's
    // chimney, and misses "made off with".
    scores: { units: 9, actors: 4, things: 2, actions: 3 },
    lexical: { units: 9, actors: 4, things: 3, actions: 2 },
  },
  'word-recognition': {
    transcript: `Lemon? Yes. Saddle? No. Village? Yes. Thunder? Yes. Button? No. Pepper? No. Marble? Yes. Curtain? No. Meadow? Yes. Ribbon? No.
Sailor? Yes. Pocket? Yes. Captain? Yes. Orchard? I can't say. Tunnel? Yes. Copper? No. Basket? No. Market? No. Shadow? No. Feather? Yes.`,
    decisions: [C, C, I, C, I, C, C, C, C, C, I, C, C, 'no_answer', C, C, C, I, C, C],
    // Button and market are missed; village and sailor are false alarms; orchard is neither. 8 + 7, and 8 - 2.
    scores: { total: 15, hits: 8, false_alarms: 2, discrimination: 6 },
  },
  'digit-span-forward': {
    transcript: '4 9 2. 492. 7 3 6. 7 6 3. 5 1 8 3. 5 8 1 3. 9 6 2 7. 96 27. 3 8 5 9 1. 3 8 9 1. 6 1 7 4 8. 6 1 4 7 8. 2 5 9 3 7 1. 2 5 9 3 7 1.',
    decisions: [C, I, I, C, I, I, C, N, N, N],
    // Items 2 and 3 are of different lengths. Both trials of length 5 fail, so item 7 earns nothing.
    scores: { total: 2, longest: 4 },
    lexical: { total: 2, longest: 4 },
  },
  'digit-span-backward': {
    transcript: 'One five. Five one. Eight three. Three eight. Two seven. Seven two. Six nine four. Four nine six. Five two eight. Five two eight. Nine one seven three. Three one seven nine. Four eight two six. Six two four. Thank you.',
    decisions: [C, C, C, C, I, I, I, ...times(6, N)],
    // The first is practice. Both of length 2 and one of length 3.
    scores: { total: 3, longest: 3 },
    lexical: { total: 3, longest: 3 },
  },
  'story-recall': {
    transcript: 'Nadia made bread for a living. A storm had flooded the road, so somebody lent her a bike. The sailors sang.',
    decisions: [I, C, I, I, I, C, C, I, I, I, I, I, I, I, C, I, C, I, C, C, I, C],
    // Nadia, storm, flooded, sailors; and the baker, the flood, the loan and the song. Matching cannot judge gist.
    scores: { verbatim: 4, gist: 4 },
    lexical: { verbatim: 4, gist: [0, 6] },
  },
  'sentence-repetition': {
    transcript: `The soup is too hot. The soup is, um, too hot. My cousin painted his gate green. My cousin painted his gate green.
The letter was opened by the wrong person. The wrong person opened the letter.
If it rains tomorrow we will take the early train. If it rains we will take the train.
The girl who found the keys would not say where they had been.`,
    decisions: [C, C, I, I, U],
    // The recording ends after the last reading.
    scores: { total: [2, 3] },
    lexical: { total: [2, 3] },
  },
  'serial-sevens': {
    transcript: 'Take seven from a hundred and keep going. 92, 85, 78, 70, 63.',
    decisions: [I, C, C, I, C],
    // 92 - 7, 85 - 7 and 70 - 7 are right, and three steps fall in the band from 2.
    scores: { total: 3, banded: 2 },
  },
  orientation: {
    context: ['Friday 14 March 2025', 'Hillside Clinic', ''],
    transcript: 'What is the date? The twelfth of March, 2025. And the day? Friday. Where are we? Hillside. Which city? Leeds.',
    decisions: [C, C, I, C, C, U],
    // The day of the month is wrong, and the city is not recorded.
    scores: { total: [4, 5], time: 3, place: [1, 2] },
  },
};
