import { existsSync } from 'node:fs';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { homedir, hostname, totalmem } from 'node:os';
import { join } from 'node:path';
import { listFolder } from '../artifacts/files.js';
import { sha256OfValue } from '../artifacts/hash.js';
import { explainWriteError } from '../artifacts/publish.js';
import { codeOf, InputError, type Problem } from '../errors.js';
import { DRAFT_PREFIX } from '../metadata/layout.js';
import { counted } from '../wording/figures.js';

const STALE_DRAFT_MS = 3_600_000;

/** Runs a step with a hidden folder of its own, whose name says which process of which machine is at work there. */
export async function inDraft(folder: string, step: (draft: string) => Promise<void>): Promise<void> {
  const draft = await mkdtemp(join(folder, `${DRAFT_PREFIX}${process.pid}-${machineTag()}-`));
  try {
    await step(draft);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' || !existsSync(folder)) throw error;
    const message = 'The report was removed while it was being written, as a withdrawal does.';
    throw new InputError({ code: 'draft-removed', file: folder, message, cure: 'Run the command again.' });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

export function draftsIn(folder: string): string[] {
  return listFolder(folder, { hidden: true }).filter((name) => name.startsWith(DRAFT_PREFIX));
}

/** A killed run's draft holds speech, and the folder may be about to be shared. Returns a warning if there was one. */
export async function removeDeadDrafts(folder: string): Promise<Problem[]> {
  let removed = 0;
  for (const name of draftsIn(folder)) {
    const changed = (await stat(join(folder, name)).catch(() => undefined))?.mtimeMs ?? Infinity;
    if (Date.now() - changed <= STALE_DRAFT_MS && !hasDiedHere(name)) continue;
    await rm(join(folder, name), { recursive: true, force: true }).catch((error: unknown) => {
      throw explainWriteError(error, folder);
    });
    removed++;
  }
  const message = `Erased ${counted(removed, 'hidden draft')} that an interrupted \`evaluate\` left beside the report.`;
  return removed > 0 ? [{ severity: 'warning', code: 'draft-erased', message }] : [];
}

/** A process id says nothing on another machine, so there only a draft's age can tell. */
function hasDiedHere(name: string): boolean {
  const [pid, machine] = name.slice(DRAFT_PREFIX.length).split('-');
  if (machine !== machineTag()) return false;
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/** Two laptops can have one host name. */
function machineTag(): string {
  return sha256OfValue([hostname(), homedir(), totalmem()]).slice(0, 10);
}
