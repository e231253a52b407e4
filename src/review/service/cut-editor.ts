import { sha256 } from '../../artifacts/hash.js';
import { hasErrors, InputError } from '../../errors.js';
import { coversSession, type FreezeRecord } from '../../metadata/records.js';
import { Store } from '../../metadata/store.js';
import { inspectCohort } from '../../study/cohort/cohort.js';
import { readsSections } from '../../study/cohort/sections.js';
import { clearCut, removeRow, writeCuts } from '../../study/cohort/write.js';
import { selects } from '../../study/filters.js';
import { idOf, keyOf, type Recording, sessionKeyOf } from '../../study/recording.js';
import type { Study } from '../../study/study.js';
import type { RequestTo } from './requests.js';
import { guideTo } from './session-guide.js';
import { isCut, type MarkApi, type Session, type SessionGuide, type SessionTask } from './sessions.js';

/** The cohort as sessions to cut. It reads the file afresh each time, since someone may be editing it too. */
export class CutEditor implements MarkApi {
  private readonly store: Store;
  private writing: Promise<unknown> = Promise.resolve();
  /** By their keys, the rows that it has added, and those that it has given their first cut. */
  private readonly added = new Set<string>();
  private readonly firstCut = new Set<string>();

  constructor(
    private readonly study: Study,
    private readonly participants?: string[],
  ) {
    this.store = new Store(study.dir);
  }

  async sessions(): Promise<Session[]> {
    const byParticipant = groupBy(await this.rows(), ({ participant }) => participant);
    return [...byParticipant.values()].flatMap((rows) => this.sessionsOf(rows));
  }

  async session(key: string): Promise<Session> {
    return this.find(key, await this.rows());
  }

  async guide({ key }: RequestTo<'guide'>): Promise<SessionGuide> {
    const rows = await this.rows();
    const tasks = this.find(key, rows).tasks.map(({ task }) => task);
    const own = rows.filter((row) => keyFor(row) === key);
    return guideTo(this.study, this.store, own, tasks);
  }

  cut(request: RequestTo<'cut'>): Promise<Session> {
    return this.inTurn(request.key, () => this.write(request));
  }

  uncut(request: RequestTo<'uncut'>): Promise<Session> {
    return this.inTurn(request.key, () => this.erase(request));
  }

  /** Makes one change to the cohort, after any that is being made. */
  private inTurn(key: string, change: () => Promise<void>): Promise<Session> {
    const done = this.writing.then(change).then(() => this.session(key));
    this.writing = done.catch(() => undefined);
    return done;
  }

  private async write({ key, task, start, end, newTake, inPlace, seen }: RequestTo<'cut'>): Promise<void> {
    const { dir, file } = this.study;
    const rows = await this.rows();
    const session = this.find(key, rows);
    const present = taskAsSeen(session, task, seen);
    const needsTake = present.frozen && !(inPlace && present.movable);
    if (needsTake && !newTake) {
      const message = 'This cut has been transcribed, and cannot be changed.';
      throw new InputError({ code: 'cut-frozen', message, cure: 'Save it as a new take.' });
    }
    const id = { participant: session.participant, visit: session.visit, task };
    const takes = rows.filter((row) => sessionKeyOf(row) === sessionKeyOf(id));
    const take = needsTake ? Math.max(...takes.map((row) => row.take)) + 1 : present.take || 1;
    const like =
      takes.find((row) => row.take === present.take) ?? rows.find((row) => !row.exclude && keyFor(row) === key);
    await writeCuts(dir, file.cohort, [{ ...id, take, start, end, like: like && idOf(like) }], readsSections(file));
    if (take !== present.take) this.added.add(keyOf({ ...id, take }));
    if (!isCut(present)) this.firstCut.add(keyOf({ ...id, take }));
  }

  /** A row that the researcher wrote loses only its cut, and goes when it is removed again. */
  private async erase({ key, task, seen }: RequestTo<'uncut'>): Promise<void> {
    const { dir, file } = this.study;
    const rows = await this.rows();
    const present = taskAsSeen(this.find(key, rows), task, seen);
    const own = rows.filter((row) => !row.exclude && keyFor(row) === key);
    const row = own.find((it) => it.task === task && it.take === present.take);
    if (!row) return;
    const isTranscribed = this.recordsOf(row).length > 0;
    if (present.frozen || (isTranscribed && !isCut(row))) {
      const cure = 'To leave it out, give a reason in the cohort\'s "exclude" column.';
      throw new InputError({ code: 'cut-frozen', message: 'This task has been transcribed, so it stays.', cure });
    }
    const canGo = own.length > 1 && !isTranscribed;
    if (canGo && (!isCut(row) || this.added.has(keyOf(row)))) return removeRow(dir, file.cohort, row);
    if (isCut(row)) return clearCut(dir, file.cohort, row);
    const message = 'No other row names this recording, so this one stays.';
    throw new InputError({ code: 'only-row', message, cure: 'Mark another task first.' });
  }

  private async rows(): Promise<Recording[]> {
    const { recordings, problems } = await inspectCohort(this.study.dir, this.study.file.cohort);
    if (hasErrors(problems)) throw new InputError(problems.filter(({ severity }) => severity === 'error'));
    return recordings.filter(
      ({ participant }) => selects(this.participants, participant) && !this.store.files.isWithdrawn(participant),
    );
  }

  private find(key: string, rows: Recording[]): Session {
    const owner = rows.find((row) => keyFor(row) === key)?.participant;
    const own = rows.filter(({ participant }) => participant === owner);
    const session = this.sessionsOf(own).find((it) => it.key === key);
    if (!session) throw new InputError({ code: 'not-found', message: 'The cohort no longer has this session.' });
    return session;
  }

  /** From one participant's rows. A task that has no row at a visit can be cut from any of its recordings. */
  private sessionsOf(rows: Recording[]): Session[] {
    const included = rows.filter(({ exclude }) => !exclude);
    const isCurrent = (row: Recording): boolean =>
      !included.some((other) => sessionKeyOf(other) === sessionKeyOf(row) && other.take > row.take);
    const current = included.filter(hasAudio).filter(isCurrent);
    return [...groupBy(current, keyFor)].map(([key, own]) => {
      const { participant, visit, audio, channel } = own[0];
      const tasks = Object.keys(this.study.file.tasks).flatMap((task): SessionTask[] => {
        const row = own.find((it) => it.task === task);
        if (row) return [{ task, take: row.take, start: row.start, end: row.end, ...this.freezingOf(row) }];
        return rows.some((it) => it.task === task && it.visit === visit) ? [] : [{ task, take: 0, frozen: false }];
      });
      const shared = own.every((row) => row.channel === channel);
      return { key, participant, visit, audio, channel: shared ? channel : undefined, tasks };
    });
  }

  private freezingOf(row: Recording): Pick<SessionTask, 'frozen' | 'movable'> {
    const ofCut = this.recordsOf(row).filter((record) => !coversSession(record));
    if (ofCut.some(({ source }) => source.kind === 'audio')) return { frozen: true };
    // Giving an imported transcript its first cut only says where it lies.
    const hadCut = isCut(row) && !this.firstCut.has(keyOf(row));
    return ofCut.length > 0 && hadCut ? { frozen: true, movable: true } : { frozen: false };
  }

  private recordsOf(row: Recording): FreezeRecord[] {
    return Object.keys(this.study.file.asr).flatMap((asr) => this.store.readFreeze(row, asr) ?? []);
  }
}

/** Refuses a page that has not seen the task's latest cut, since it would put back an old edge. */
function taskAsSeen({ tasks }: Session, task: string, seen: RequestTo<'cut'>['seen']): SessionTask {
  const present = tasks.find((it) => it.task === task);
  if (!present) throw new InputError({ code: 'not-found', message: 'This session has no such task.' });
  if (!seen || (seen.take === present.take && seen.start === present.start && seen.end === present.end)) return present;
  const message = 'This cut was changed elsewhere, so your change is not saved.';
  throw new InputError({ code: 'cut-stale', message, cure: 'Check the edges now shown, and do it again.' });
}

function keyFor({ participant, visit, audio }: Recording): string {
  return sha256(JSON.stringify([participant, visit, audio])).slice(0, 16);
}

function hasAudio(row: Recording): row is Recording & { audio: string } {
  return Boolean(row.audio);
}

/** In order of appearance, which a plain object would not keep for ids that are numbers. */
function groupBy<Row>(rows: Row[], keyOf: (row: Row) => string): Map<string, [Row, ...Row[]]> {
  const groups = new Map<string, [Row, ...Row[]]>();
  for (const row of rows) groups.set(keyOf(row), [...(groups.get(keyOf(row)) ?? []), row]);
  return groups;
}
