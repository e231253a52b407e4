import { Worker } from 'node:worker_threads';
import { CallFailure, type FailureKind } from '../failure.js';

type Failure = [kind: FailureKind, reason: string, message: string];

export type WorkerMessage =
  { reply: unknown; resources: { loadSeconds: number; peakMemoryBytes: number } } | { failure: Failure };

/** Native inference blocks the event loop, so it takes a thread to notice that the parent has gone. */
const WATCH_PARENT = `
  const parent = require('node:worker_threads').workerData;
  setInterval(() => process.ppid === parent || process.kill(process.pid, 'SIGKILL'), 500);
`;

/** The body of a `ModelProcess`'s script. `load` gets the setup, and gives the function that answers each request. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- they name what the other process sends
export function answerAsModel<Setup, Request, Reply>(
  load: (setup: Setup) => Promise<(request: Request) => Promise<Reply>>,
): void {
  let answer: ((request: Request) => Promise<Reply>) | undefined;
  let loadSeconds = 0;
  const handle = async (value: unknown): Promise<WorkerMessage> => {
    try {
      const reply = await answer?.(value as Request);
      if (!answer) {
        answer = await load(value as Setup);
        // The bytes that the model was read from would otherwise add to the first request's peak.
        globalThis.gc?.();
        loadSeconds = process.uptime();
      }
      return { reply, resources: { loadSeconds, peakMemoryBytes: process.resourceUsage().maxRSS * 1024 } };
    } catch (error) {
      if (error instanceof CallFailure) return { failure: [error.kind, error.reason, error.message] };
      return { failure: answer ? requestFailure(error) : loadFailure(error) };
    }
  };
  // The parent decides what Ctrl-C stops.
  process.on('SIGINT', () => {});
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  process.on('message', ({ value }: { value: unknown }) => void handle(value).then((reply) => process.send?.(reply)));
  new Worker(WATCH_PARENT, { eval: true, workerData: process.ppid }).unref();
}

/** Nothing of a study has been seen yet, so the library's words are safe to keep, less this machine's folders. */
function loadFailure(error: unknown): Failure {
  const words = (error instanceof Error ? error.message : String(error)).trim().split('\n')[0] ?? '';
  const cause = words.replace(/(?<=^|[\s"'(=])(?:[A-Za-z]:)?[\\/][^"':]*[\\/]/g, '').slice(0, 300);
  const cure =
    'Check device and precision. If a file is damaged, delete the folder that "earwitness models pull" names.';
  return ['fatal', 'model-load', `The model could not be loaded (${cause}). ${cure}`];
}

function requestFailure(error: unknown): Failure {
  return [
    'failed',
    'model-error',
    `The model failed on this input (${error instanceof Error ? error.name : 'Error'}).`,
  ];
}
