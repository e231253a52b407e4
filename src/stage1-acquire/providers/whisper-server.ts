import { nameOf } from '../../runtime/processes/program.js';

const ROUTE = '/v1/audio/transcriptions';

/** What whisper.cpp's server needs before it behaves as OpenAI's API does. Nothing, for any other program. */
export function whisperServerFaults(serve: readonly string[], wantsWords: boolean): string[] {
  if (!/^whisper-server(?:\.exe)?$/i.test(nameOf(serve))) return [];
  const valueOf = (flag: string): string => (serve.includes(flag) ? (serve[serve.indexOf(flag) + 1] ?? '') : '');
  const faults: string[] = [];
  if (valueOf('--request-path') + valueOf('--inference-path') !== ROUTE) {
    faults.push(`whisper-server answers on another path unless you add --inference-path, ${ROUTE}`);
  }
  if (!serve.includes('--split-on-word') && !serve.includes('-sow')) {
    faults.push('whisper-server ends segments in the middle of words unless you add --split-on-word');
  }
  if (wantsWords)
    faults.push('whisper-server times parts of words and not words, so leave out timestamp_granularities');
  return faults;
}
