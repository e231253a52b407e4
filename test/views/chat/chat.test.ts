import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseUtterances } from '../../../src/views/chat/utterances.js';
import { renderView } from '../../../src/views/render.js';
import { chatFile } from './grammar.js';

const render = (source, view, omit = []) => renderView('chat', Buffer.from(source), { view, omit });
const shown = (tier, view = 'text') => render(`@Begin\n*PAR:\t${tier}\n@End\n`, view).text;

test('no annotation survives, and every word that was said does, in its order', () => {
  const codes = /\[nonverbal\]|\[x 3\]|@[ulk]|\([\d:.]+\)|(?<=[⌈⌊])2|\[>1\]/g;
  const holds = ({ text, words }) => {
    for (const omit of [[], ['speaker'], ['times']]) {
      expect(JSON.stringify(render(text, 'native', omit))).not.toContain('Q');
    }
    const speech = render(text, 'text').text.replace(codes, ' ');
    expect(speech.match(/(?:(?!Ϋ)[\p{L}\p{N}])+/gu) ?? []).toEqual(words);
  };
  fc.assert(fc.property(chatFile, holds), { seed: 15, numRuns: 500 });
});

test.each([
  ['‹&=points:kettle that one› .', '‹ that one› .'],
  ['‹0ladder up there› .', '‹ up there› .'],
  ['“0ladder” 0(tea)kettle, pot-0s .', '“” pot- .'],
  ['pot ((points to kettle)) {kettle} ［: kettle］ .', 'pot () .'],
  ['pot . %com: a kettle *ANN: yes .', 'pot . yes .'],
  ['pot . @Comment: a kettle', 'pot .'],
  ['10th 007 0 $5 rock&roll .', '10th 007 0 $5 rock&roll .'],
])('%s shows only what was said', (tier, text) => expect(shown(tier)).toBe(text));

test.each([
  ['&=head:yes .', '[nonverbal] .'],
  ['&-um &=points:kettle &=shrugs .', '&-um [nonverbal] .'],
  ['[=! nods] .', '[nonverbal] .'],
  ['&=head:yes &*INV:good .', '[nonverbal] &*good .'],
  ['a pot &*INV:&=head:no .', 'a pot &*[nonverbal] .'],
  ['0 [=! nods] .', '0 .'],
  ['a &=points:kettle pot .', 'a pot .'],
])('a turn with a gesture does not read as silence: %s', (tier, text) => expect(shown(tier)).toBe(text));

test('a name inside an utterance becomes a number', () => {
  expect(shown('a &*ANN:mhm pot . *BEN: yes .', 'native')).toBe('*PAR:\ta &*1:mhm pot . *2: yes .');
});

test('an utterance has its times and the sections that it lies in', () => {
  const say = '*PAR:\tpot .';
  const lines = ['@Begin', '*PAR:\tpot \x151000_1500\x15 pan . \x152000_2750\x15', '@G:\tnaming', say];
  lines.push('@Bg:\tstory', '\tone', say, '@Bg', '@G:\tfluency', say, '@Eg:\tstory one', say, '@Eg', say, '@End');
  const utterances = parseUtterances(lines.join('\n'));
  expect(utterances.map(({ times }) => times).slice(0, 2)).toEqual([{ start: 1, end: 2.75 }, undefined]);
  expect(utterances.map(({ sections }) => sections)).toEqual([
    [],
    ['naming'],
    ['naming', 'story one'],
    ['story one', '', 'fluency'],
    ['', 'fluency'],
    ['fluency'],
  ]);
});
