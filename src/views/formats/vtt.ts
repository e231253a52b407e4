import { decodeHTMLStrict } from 'entities/decode';
import { captionReader } from '../captions/captions.js';
import type { Reader } from '../reader.js';

export const vtt: Reader<string> = {
  title: 'WebVTT',
  fits: (source) => /^WEBVTT(?:\s|$)/.test(source.trimStart()),
  ...captionReader('vtt', (text) => (text.includes('&') ? decodeHTMLStrict(text) : text)),
};
