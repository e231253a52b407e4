import { uniqBy } from 'es-toolkit/array/uniqBy';
import { textAt, type JsonRecord } from '../json.js';
import type { GoogleResult } from './response.js';

/**
 * With diarization, v1 ends on a result that lists every word again, now with its speaker. Shown beside the results
 * that it repeats, it would have the participant say everything twice. This leaves those out.
 */
export function withoutRepeatedResults(results: readonly GoogleResult[]): GoogleResult[] {
  const lastOfEachChannel = uniqBy(results.toReversed(), ({ channelTag }) => channelTag);
  const repeated = new Set(
    lastOfEachChannel
      .filter(({ words }) => words.some((word) => speakerOf(word) !== undefined))
      .flatMap((last) => repeatedBy(last, results.slice(0, results.indexOf(last)))),
  );
  return results.filter((result) => !repeated.has(result));
}

export function speakerOf(word: JsonRecord): unknown {
  return word.speakerLabel ?? word.speakerTag;
}

function repeatedBy(last: GoogleResult, earlier: readonly GoogleResult[]): GoogleResult[] {
  const spoken = earlier.filter(({ transcript }) => transcript !== '');
  const isMono = new Set(spoken.map(({ channelTag }) => channelTag)).size === 1 && last.channelTag === undefined;
  const ownChannel = spoken.filter(({ channelTag }) => isMono || channelTag === last.channelTag);
  // Where it has a transcript of its own, as every result of v2 does, only its words can show that it repeats.
  if (last.transcript !== '') {
    const said = lettersOf([...ownChannel, last].map(({ transcript }) => transcript));
    return lettersOf(last.words.map((word) => textAt(word, 'word'))) === said ? ownChannel : [];
  }
  const listed = new Set(last.words.map(identityOf));
  const covered = spoken.filter(({ words }) => words.length > 0 && words.every((word) => listed.has(identityOf(word))));
  return [...ownChannel, ...covered];
}

function identityOf({ word, endTime, endOffset }: JsonRecord): string {
  return JSON.stringify([word, endTime ?? endOffset]);
}

/** A Japanese word is followed by a bar and its reading. */
function lettersOf(pieces: readonly string[]): string {
  return pieces.map((piece) => piece.replace(/\|.*|[^\p{L}\p{N}]/gu, '').toLowerCase()).join('');
}
