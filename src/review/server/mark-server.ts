import type { CutEditor } from '../service/cut-editor.js';
import { REQUESTS } from '../service/requests.js';
import { Clips } from '../service/review-set/clips.js';
import { bodyOf, listen, type RunningApp, soundRoutes } from './listen.js';

export async function serveMark(dir: string, editor: CutEditor, port?: number): Promise<RunningApp> {
  const clips = new Clips(dir);
  const routes = soundRoutes(async (key) => clips.get({ recording: await editor.session(key) }));
  routes.post('/sessions', async (c) => c.json(await editor.sessions()));
  routes.post('/cut', async (c) => c.json(await editor.cut(await bodyOf(c, REQUESTS.cut))));
  routes.post('/uncut', async (c) => c.json(await editor.uncut(await bodyOf(c, REQUESTS.uncut))));
  routes.post('/guide', async (c) => c.json(await editor.guide(await bodyOf(c, REQUESTS.guide))));
  return listen({ app: 'mark', routes, port, onClose: () => clips.close() });
}
