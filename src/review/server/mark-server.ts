import { z } from 'zod';
import type { CutEditor } from '../service/cut-editor.js';
import { Clips } from '../service/review-set/clips.js';
import { bodyOf, listen, type RunningApp, soundRoutes } from './listen.js';

const seconds = z.number().min(0);
const cutRequest = z.strictObject({
  key: z.string(),
  task: z.string(),
  start: seconds,
  end: seconds,
  newTake: z.boolean(),
});

export async function serveMark(dir: string, editor: CutEditor, port?: number): Promise<RunningApp> {
  const clips = new Clips(dir);
  const routes = soundRoutes(async (key) => clips.get({ recording: await editor.session(key) }));
  routes.post('/sessions', async (c) => c.json(await editor.sessions()));
  routes.post('/cut', async (c) => c.json(await editor.cut(await bodyOf(c, cutRequest))));
  return listen({ app: 'mark', routes, port, onClose: () => clips.close() });
}
