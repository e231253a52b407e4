import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseLabels } from '../../src/formats/cuts/labels.js';
import { problemsOf } from '../support/files.js';

const LONG = `File type = "ooTextFile"
Object class = "TextGrid"

xmin = 0
xmax = 100
tiers? <exists>
size = 2
item []:
    item [1]:
        class = "IntervalTier"
        name = "tasks"
        xmin = 0
        xmax = 100
        intervals: size = 2
        intervals [1]:
            xmin = 0
            xmax = 1.5
            text = ""
        intervals [2]:
            xmin = 1.5
            xmax = 90.25
            text = "say ""naming"""
    item [2]:
        class = "TextTier"
        name = "points"
        xmin = 0
        xmax = 100
        points: size = 0
`;
const SHORT =
  'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n100\n<exists>\n1\n"IntervalTier"\n"tasks"\n0\n100\n1\n1.5\n90.25\n"say ""naming"""\n';
const CHRONOLOGICAL = `"Praat chronological TextGrid text file"
0 100   ! Time domain.
2   ! Number of tiers.
"TextTier" "points" 0 100
"IntervalTier" "tasks" 0 100

! tasks:
2 0 1.5
""

! points:
1 1
""

! tasks:
2 1.5 90.25
"say ""naming"""`;
const ELAN = `<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT><HEADER TIME_UNITS="milliseconds"><MEDIA_DESCRIPTOR MEDIA_URL="a.wav" TIME_ORIGIN="500"/></HEADER>
<TIME_ORDER><TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="1000"/><TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="89750"/></TIME_ORDER>
<TIER TIER_ID="spans"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b"><ANNOTATION_VALUE/></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="tasks"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="2" ANNOTATION_REF="1"><ANNOTATION_VALUE>say &quot;naming&quot;</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="empty"/></ANNOTATION_DOCUMENT>`;
const AUDACITY = '1.500000\t90.250000\tsay "naming"\n\\\t100.0\t4000.0\n';

test.each([
  ['Audacity labels', AUDACITY],
  ['Audacity labels with decimal commas', AUDACITY.replaceAll('.', ',')],
  ['a long TextGrid', LONG],
  ['a short TextGrid', SHORT],
  ['a chronological TextGrid', CHRONOLOGICAL],
  ['an ELAN file with an offset and a dependent tier', ELAN],
])('%s give the same cut', async (_, text) => {
  expect(await parseLabels(text, 'a')).toMatchObject([{ text: 'say "naming"', start: 1.5, end: 90.25 }]);
});

test('a file that is cut short, or is no label file, is refused', async () => {
  for (const text of [LONG.slice(0, 400), ELAN.slice(0, 400), '<html></html>', '1:30\t2:00\tnaming']) {
    expect(await problemsOf(() => parseLabels(text, 'a'))).toMatchObject([{ code: 'labels-format' }]);
  }
});

test('a chronological TextGrid keeps its tiers, and a label of no tier is refused by its line', async () => {
  expect(await parseLabels(CHRONOLOGICAL, 'a')).toMatchObject([{ tier: 'tasks' }]);
  const problems = await problemsOf(() => parseLabels(CHRONOLOGICAL.replace('2 1.5', '3 1.5'), 'a'));
  expect(problems).toMatchObject([{ code: 'labels-format', place: 'line 16' }]);
});

test('a damaged file gives labels with real times, or an InputError', async () => {
  const damage = fc.tuple(
    fc.constantFrom(LONG, SHORT, CHRONOLOGICAL, ELAN, AUDACITY),
    fc.nat(700),
    fc.nat(30),
    fc.string({ maxLength: 4 }),
  );
  await fc.assert(
    fc.asyncProperty(damage, async ([text, at, length, insert]) => {
      await problemsOf(async () => {
        const labels = await parseLabels(text.slice(0, at) + insert + text.slice(at + length), 'a');
        expect(labels.every(({ start, end }) => Number.isFinite(start + end))).toBe(true);
      });
    }),
    { seed: 1, numRuns: 600 },
  );
});
