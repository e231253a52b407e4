import { hasTimes, type Recording } from '../study/recording.js';
import type { ViewChoice } from '../views/view.js';
import type { AsrSystem } from './provider.js';

/** What every view of one row's transcript takes from the ASR system and the row, whatever the condition. */
export type ViewSettings = Pick<ViewChoice, 'speakers' | 'cut'>;

/** The one place where a row's cut becomes a view's. CHAT goes by the row's section first, and all else by its times. */
export function viewSettingsOf(
  { speakers, covers, format }: Pick<AsrSystem, 'speakers' | 'covers' | 'format'>,
  recording: Recording,
): ViewSettings {
  const { start, end, section } = recording;
  const times = hasTimes(recording) ? { start: start || undefined, end } : undefined;
  const named = section === undefined ? undefined : { section };
  const cut = format === 'chat' ? (named ?? times) : (times ?? named);
  return { ...(speakers && { speakers }), ...(covers && cut && { cut }) };
}
