import { InputError } from '../../errors.js';
import { isForScoreSheet, type LogEntry } from '../../evaluation/rulings/entries.js';
import { outdatedAmong } from '../../evaluation/rulings/excerpt.js';
import { itemKeyOf, Ledger } from '../../evaluation/rulings/ledger.js';
import { ReviewLog } from '../../evaluation/rulings/log.js';
import { folderNameOf, STUDY_FOLDERS } from '../../metadata/layout.js';
import { RecordFiles } from '../../metadata/record-files.js';
import type { Journal } from '../service/journal.js';
import { recordingKeyOf } from '../service/recording-review.js';
import { REQUESTS } from '../service/requests.js';
import { Clips } from '../service/review-set/clips.js';
import type { StudyReviewSet } from '../service/review-set/study-set.js';
import { ReviewService } from '../service/service.js';
import { bodyOf, listen, type RunningApp, soundRoutes } from './listen.js';

const CLIPS_KEPT = 24;
/** Long enough for the page to have asked for its own sound. */
const PREPARE_AFTER_MS = 150;

export interface ServedReview extends RunningApp {
  /** The items on which someone had ruled when it started. */
  ruled: number;
}

export async function serveReview(dir: string, reviewSet: StudyReviewSet, port?: number): Promise<ServedReview> {
  const journal = studyJournal(dir, reviewSet);
  const ruled = reviewSet.rows.filter((row) => journal.ledger.current(itemKeyOf(row)).length > 0).length;
  const service = new ReviewService(reviewSet, journal);
  const clips = new Clips(dir, CLIPS_KEPT);
  const routes = soundRoutes((key) => clips.get(service.admit(key).sound));

  const warm = async (itemId: string): Promise<void> => {
    const recording = service.admit(recordingKeyOf(itemId));
    recording.review();
    await clips.get(recording.sound);
  };
  let timer: NodeJS.Timeout | undefined;
  /** Gets the next item ready while this one is heard. Whatever fails here is reported when the item is opened. */
  const prepare = (next: string | undefined): void => {
    clearTimeout(timer);
    if (next) timer = setTimeout(() => void warm(next).catch(() => undefined), PREPARE_AFTER_MS);
  };

  routes.post('/overview', async (c) => c.json(await service.overview()));
  routes.post('/queue', async (c) => {
    const page = await service.queue(await bodyOf(c, REQUESTS.queue));
    prepare(page.resume);
    return c.json(page);
  });
  routes.post('/item', async (c) => {
    const page = await service.item(await bodyOf(c, REQUESTS.item));
    prepare(page.waiting);
    return c.json(page);
  });
  routes.post('/participant', async (c) => c.json(await service.participant(await bodyOf(c, REQUESTS.participant))));
  routes.post('/exchange', async (c) => c.json(await service.exchange(await bodyOf(c, REQUESTS.exchange))));
  routes.post('/rule', async (c) => c.json(await service.rule(await bodyOf(c, REQUESTS.rule))));
  routes.post('/undo', async (c) => c.json(await service.undo(await bodyOf(c, REQUESTS.undo))));

  const onClose = (): void => {
    clearTimeout(timer);
    clips.close();
  };
  return { ...(await listen({ app: 'review', routes, port, onClose })), ruled };
}

function studyJournal(dir: string, { about, recordings }: StudyReviewSet): Journal {
  const [log, files] = [new ReviewLog(dir), new RecordFiles(dir)];
  const belongs = (entry: LogEntry): boolean => about.mode === 'flagged' || !isForScoreSheet(entry);
  const ledger = new Ledger(log.readAll().filter(belongs), outdatedAmong([...recordings.values()]));
  const participants = [...recordings.values()].map(({ id }) => id.participant);
  const byTombstone = new Map(participants.map((participant) => [`${folderNameOf(participant)}.json`, participant]));
  return {
    ledger,
    async append(entry) {
      if (await log.append(entry)) return;
      throw new InputError({ code: 'withdrawn', message: 'This participant has withdrawn from the study.' });
    },
    refresh(participant) {
      for (const entry of log.readNew(participant, (known) => ledger.has(known)).filter(belongs)) ledger.add(entry);
    },
    withdrawn: () => new Set(files.list(STUDY_FOLDERS.withdrawn).flatMap((name) => byTombstone.get(name) ?? [])),
  };
}
