import { captionReader } from '../captions/captions.js';
import { isTiming } from '../captions/cues.js';
import type { Reader } from '../reader.js';

export const srt: Reader<string> = {
  title: 'SRT',
  fits(source) {
    const [first = '', second = ''] = source.trimStart().split('\n', 2);
    return isTiming(first) || (/^\d+$/.test(first.trim()) && isTiming(second));
  },
  ...captionReader('srt', (text) => text),
};
