import { createRequire } from 'node:module';
import type * as Fflate from 'fflate';
import type Iconv from 'iconv-lite';
import type * as Jschardet from 'jschardet';
import type Sax from 'sax';

// Few studies need these, so each is loaded at first use. Views render synchronously, which rules out `import()`.
const load = createRequire(import.meta.url);

export const iconv = (): typeof Iconv => load('iconv-lite') as typeof Iconv;
export const jschardet = (): typeof Jschardet => load('jschardet') as typeof Jschardet;
export const fflate = (): typeof Fflate => load('fflate') as typeof Fflate;
export const sax = (): typeof Sax => load('sax') as typeof Sax;
