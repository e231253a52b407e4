import { sha256 } from '../../artifacts/hash.js';
import { hasErrors, InputError } from '../../errors.js';
import { coversSession } from '../../metadata/records.js';
import { Store } from '../../metadata/store.js';
import { inspectCohort } from '../../study/cohort/cohort.js';
import { readsSections } from '../../study/cohort/sections.js';
import { writeCuts } from '../../study/cohort/write.js';
import { selects } from '../../study/filters.js';
import { idOf, type Recording, sessionKeyOf } from '../../study/recording.js';
import type { StudyFile } from '../../study/study-file.js';
import type { RequestTo } from './requests.js';
import type { Session, SessionTask } from './sessions.js';

/** The cohort as sessions to cut. It reads the file afresh each time, since someone may be editing it too. */
export class CutEditor {
  private readonly store: Store;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly dir: string,
    private readonly study: StudyFile,
    private readonly participants?: string[],
  ) {
    this.store = new Store(dir);
  }

  async sessions(): Promise<Session[]> {
    const byParticipant = groupBy(await this.rows(), ({ participant }) => participant);
    return [...byParticipant.values()].flatMap((rows) => this.sessionsOf(rows));
  }

  async session(key: string): Promise<Session> {
    return this.find(key, await this.rows());
  }

  /** Writes one cut to the cohort, after any that is being written. */
  cut(request: RequestTo<'cut'>): Promise<Session> {
    const done = this.writing.then(() => this.write(request));
    this.writing = done.catch(() => undefined);
    return done;
  }

  private async write({ key, task, start, end, newTake }: RequestTo<'cut'>): Promise<Session> {
    const rows = await this.rows();
    const session = this.find(key, rows);
    const present = session.tasks.find((it) => it.task === task);
    if (!present) throw new InputError({ code: 'not-found', message: 'This session has no such task.' });
    if (present.frozen && !newTake) {
      const message = 'This cut has been transcribed, and cannot be changed.';
      throw new InputError({ code: 'cut-frozen', message, cure: 'Save it as a new take.' });
    }
    const id = { participant: session.participant, visit: session.visit, task };
    const takes = rows.filter((row) => sessionKeyOf(row) === sessionKeyOf(id));
    const take = present.frozen ? Math.max(...takes.map((row) => row.take)) + 1 : present.take || 1;
    const like =
      takes.find((row) => row.take === present.take) ?? rows.find((row) => !row.exclude && keyFor(row) === key)!;
    await writeCuts(
      this.dir,
      this.study.cohort,
      [{ ...id, take, start, end, like: idOf(like) }],
      readsSections(this.study),
    );
    return this.session(key);
  }

  private async rows(): Promise<Recording[]> {
    const { recordings, problems } = await inspectCohort(this.dir, this.study.cohort);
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
      const tasks = Object.keys(this.study.tasks).flatMap((task): SessionTask[] => {
        const row = own.find((it) => it.task === task);
        if (row) return [{ task, take: row.take, start: row.start, end: row.end, frozen: this.isFrozen(row) }];
        return rows.some((it) => it.task === task && it.visit === visit) ? [] : [{ task, take: 0, frozen: false }];
      });
      const shared = own.every((row) => row.channel === channel);
      return { key, participant, visit, audio, channel: shared ? channel : undefined, tasks };
    });
  }

  private isFrozen(row: Recording): boolean {
    const records = Object.keys(this.study.asr).flatMap((asr) => this.store.readFreeze(row, asr) ?? []);
    return records.some((record) => record.source.kind === 'audio' && !coversSession(record));
  }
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
