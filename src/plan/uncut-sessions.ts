import type { Problem } from '../errors.js';
import type { AsrSystem } from '../stage1-acquire/provider.js';
import { viewSettingsOf } from '../stage1-acquire/view-settings.js';
import type { Study } from '../study/study.js';
import { counted } from '../wording/figures.js';
import type { Named } from './open-study.js';
import { evidenceBy, type PlannedRecording } from './plan.js';

/** Says where a scorer is shown a whole session, in which another task's words can earn points. */
export function uncutSessions(study: Study, systems: Named<AsrSystem>[], recordings: PlannedRecording[]): Problem[] {
  return systems.flatMap((system): Problem | [] => {
    const slots = system.covers ? evidenceBy(system.name, recordings) : [];
    const uncut = slots.filter(
      ({ state, recording }) => state !== 'no-source' && !viewSettingsOf(system, recording).cut,
    );
    const [first] = uncut;
    if (!first) return [];
    return {
      severity: 'warning',
      code: 'whole-session',
      file: study.file.cohort,
      place: first.recording.place,
      message: `Scorers are shown the whole session by "${system.name}" for ${counted(uncut.length, 'row')} with no cut.`,
      cure: 'To show them the task alone, give each row its start and end, by hand or with `earwitness mark`.',
    };
  });
}
