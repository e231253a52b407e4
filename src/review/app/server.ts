import type { ReviewApi } from '../service/pages.js';
import type { Clip } from '../service/recording-review.js';
import type { MarkApi } from '../service/sessions.js';

const STOPPED =
  'Earwitness is no longer running, so that was not done. Everything that was marked as saved is safe. Ask for it to be started again, and open the new link.';

/** Each method is a POST to the route of its name. */
export const serverApi = new Proxy({} as ReviewApi & MarkApi, {
  get:
    (_, name) =>
    async (request: object): Promise<unknown> =>
      (await ask(String(name), JSON.stringify(request))).json(),
});

export async function serverClip(key: string): Promise<Clip<Blob>> {
  const clip = (await (await ask(`clip/${key}`)).json()) as Clip<undefined>;
  return 'absent' in clip ? clip : { ...clip, bytes: await (await ask(`sound/${key}`)).blob() };
}

async function ask(path: string, body?: string): Promise<Response> {
  const headers = { Authorization: `Bearer ${new URLSearchParams(location.search).get('token') ?? ''}` };
  // With no referrer at all, Firefox and Safari send `Origin: null`.
  const request: RequestInit = { method: body ? 'POST' : 'GET', headers, body, referrerPolicy: 'strict-origin' };
  // A ruling that is sent as the tab closes must still arrive.
  request.keepalive = path === 'rule';
  const response = await fetch(`/api/${path}`, request).catch(() => Promise.reject(new Error(STOPPED)));
  if (!response.ok) throw new Error(await response.text());
  return response;
}
