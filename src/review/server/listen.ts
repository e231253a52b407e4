import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { z } from 'zod';
import { codeOf, EarwitnessError, InputError } from '../../errors.js';
import { appPage } from '../page.js';
import type { Clip } from '../service/recording-review.js';

/** A browser remembers the reviewer's name by port, so the same one is tried first. */
const USUAL_PORT = 4816;
const STATUS_BY_CODE = new Map<string, 403 | 404 | 410>([
  ['blind', 403],
  ['not-found', 404],
  ['withdrawn', 410],
]);

export interface RunningApp {
  /** With the token, without which nothing is served. */
  url: string;
  close(): Promise<void>;
}

export interface AppOptions {
  app: 'review' | 'mark';
  /** Served under `/api`. */
  routes: Hono;
  /** 0 is any that is free. */
  port?: number;
  onClose: () => void;
}

/** Serves an app on loopback, to whoever has the link and to no other site's pages. */
export async function listen({ app, routes, port, onClose }: AppOptions): Promise<RunningApp> {
  const token = randomBytes(18).toString('base64url');
  const { opening, closing, policy } = appPage(app);
  const site = new Hono();
  const server = createAdaptorServer({ fetch: site.fetch, overrideGlobalObjects: false }) as Server;
  const portNow = (): number => (server.address() as AddressInfo).port;

  site.use(async (c, next) => {
    c.header('Cache-Control', 'no-store');
    c.header('Content-Security-Policy', `${policy}; frame-ancestors 'none'`);
    c.header('Cross-Origin-Resource-Policy', 'same-origin');
    c.header('X-Content-Type-Options', 'nosniff');
    const [host, origin] = [c.req.header('host'), c.req.header('origin')];
    if (host !== `127.0.0.1:${portNow()}` && host !== `localhost:${portNow()}`) return c.text('Unknown host.', 403);
    if (origin !== undefined && origin !== `http://${host}`) return c.text('Unknown origin.', 403);
    const given = c.req.path === '/' ? c.req.query('token') : c.req.header('authorization')?.replace(/^Bearer /, '');
    if (sameText(given ?? '', token)) return next();
    return c.text(
      'This link is incomplete or out of date. Use the whole link that Earwitness printed when it last started.',
      401,
    );
  });
  site.use(bodyLimit({ maxSize: 100_000 }));
  site.get('/', (c) => c.html(opening + closing));
  site.route('/api', routes);
  site.onError((error, c) => {
    if (!(error instanceof EarwitnessError))
      return c.text(`Earwitness could not do that (${codeOf(error) ?? error.name}).`, 500);
    return c.text(error.message, STATUS_BY_CODE.get(error.code) ?? (error instanceof InputError ? 400 : 500));
  });

  const bind = async (wanted: number): Promise<unknown> => once(server.listen(wanted, '127.0.0.1'), 'listening');
  await bind(port ?? USUAL_PORT).catch((error: unknown) => {
    if (port === undefined) return bind(0);
    const message = `Port ${port} cannot be used (${codeOf(error)}).`;
    throw new InputError({ code: 'port-unusable', message, cure: 'Choose another, or leave --port out.' });
  });
  return {
    url: `http://127.0.0.1:${portNow()}/?token=${token}`,
    async close() {
      if (!server.listening) return;
      onClose();
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

export async function bodyOf<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const parsed = schema.safeParse(await c.req.json().catch(() => undefined));
  if (parsed.success) return parsed.data;
  const key = parsed.error.issues[0]?.path.join('.');
  throw new InputError({ code: 'bad-request', message: `The request${key ? `'s ${key}` : ''} is not valid.` });
}

/** `/clip/KEY` describes a recording's sound, and `/sound/KEY` is its bytes. A key is never a path. */
export function soundRoutes(clipOf: (key: string) => Promise<Clip<Buffer>>): Hono {
  const routes = new Hono();
  routes.get('/clip/:key', async (c) => c.json({ ...(await clipOf(c.req.param('key'))), bytes: undefined }));
  routes.get('/sound/:key', async (c) => {
    const clip = await clipOf(c.req.param('key'));
    if ('absent' in clip) return c.text(clip.absent, 404);
    return c.body(clip.bytes as Uint8Array<ArrayBuffer>, 200, { 'Content-Type': 'audio/mpeg' });
  });
  return routes;
}

function sameText(a: string, b: string): boolean {
  const [left, right] = [Buffer.from(a), Buffer.from(b)];
  return left.length === right.length && timingSafeEqual(left, right);
}
