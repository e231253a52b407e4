import { createRequire } from 'node:module';
import type CliProgress from 'cli-progress';
import type { Progress } from '../workflows/steps/options.js';
import { printable } from './print.js';

const PLAIN_LINE_MS = 10_000;

/** A bar with the time remaining on a terminal, and a plain line now and then anywhere else. */
export class ProgressDisplay {
  private bar?: CliProgress.SingleBar;
  private current?: { stage: string; startedAt: number; printedAt: number };

  update(progress: Progress): void {
    const { stage, done, failed, total } = progress;
    if (this.current?.stage !== stage) {
      this.end();
      this.current = { stage, startedAt: Date.now(), printedAt: 0 };
    }
    const elapsed = Date.now() - this.current.startedAt;
    const remaining =
      progress.secondsLeft === undefined ? (elapsed / done) * (total - done) : progress.secondsLeft * 1000;
    const left =
      done > 0 && done < total && elapsed > 500 && remaining < Infinity
        ? `, about ${roughDuration(remaining)} left`
        : '';
    const text = `${done}/${total}${failed > 0 ? `, ${failed} failed` : ''}${left}`;
    if (process.stderr.isTTY) {
      this.bar ??= startBar(total, { stage, text });
      this.bar.update(done, { text });
    } else if (done === total || Date.now() - this.current.printedAt >= PLAIN_LINE_MS) {
      this.current.printedAt = Date.now();
      process.stderr.write(`${stage}: ${text}\n`);
    }
    if (done === total) this.end();
  }

  notice(message: string): void {
    const { bar } = this;
    process.stderr.write(`${bar ? '\r\x1b[K' : ''}${printable(message)}\n`);
    bar?.render();
  }

  end(): void {
    this.bar?.stop();
    this.bar = this.current = undefined;
  }
}

function startBar(total: number, payload: object): CliProgress.SingleBar {
  const { SingleBar, Presets } = createRequire(import.meta.url)('cli-progress') as typeof CliProgress;
  const options = { format: '{stage} {bar} {text}', barsize: 30, forceRedraw: true, linewrap: true };
  const bar = new SingleBar(options, Presets.shades_classic);
  bar.start(total, 0, payload);
  return bar;
}

export function roughDuration(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  if (seconds < 90) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
