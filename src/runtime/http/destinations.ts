import type { Endpoint } from '../call.js';
import { proxyFor, type ProxySettings } from './proxy.js';

/** A place that an ASR system's or scorer's data reaches. */
export interface Destination {
  url: string;
  /** The server that is called, the proxy on the way there, or the host to which that server passes the data. */
  role: 'server' | 'proxy' | 'forwarded';
}

export function destinationsOf(
  { url, forwardsTo }: Pick<Endpoint, 'url' | 'forwardsTo'>,
  proxy?: ProxySettings,
): Destination[] {
  const places = [
    { role: 'server', url },
    { role: 'proxy', url: url && proxyFor(url, proxy)?.url },
    { role: 'forwarded', url: forwardsTo },
  ] as const;
  return places.flatMap((place) => (place.url ? { role: place.role, url: place.url } : []));
}
