import type { ProblemInput } from '../../errors.js';
import type { Endpoint } from '../../runtime/call.js';
import { type Destination, destinationsOf } from '../../runtime/http/destinations.js';
import { isAllowed } from '../../runtime/http/hosts.js';
import { proxyLogin } from '../../runtime/http/proxy.js';
import type { StudyFile } from '../../study/study-file.js';

/** What keeps a system's data from being sent: a host that is not allowed, or a proxy's login that is not set. */
export function hostProblems(
  { allowHosts, proxy }: StudyFile,
  system: Endpoint & { name: string },
  data: string,
): ProblemInput[] {
  const destinations = destinationsOf(system, proxy);
  const unlisted = destinations.filter(({ url }) => !isAllowed(url, allowHosts));
  const problems = unlisted.map((destination) => ({
    code: 'host-not-allowed',
    message: `"${system.name}" would send ${data} ${describeWay(destination)}, which allowHosts does not list.`,
    cure: `If it may have this data, add ${new URL(destination.url).hostname} to allowHosts.`,
  }));
  if (proxy?.loginEnv && !proxyLogin(proxy) && destinations.some(({ role }) => role === 'proxy')) {
    const message = `"${system.name}" needs the proxy's login in the environment variable ${proxy.loginEnv}, which is not set.`;
    problems.push({ code: 'missing-key', message, cure: 'Set it to USER:PASSWORD.' });
  }
  return problems;
}

function describeWay({ url, role }: Destination): string {
  const { hostname } = new URL(url);
  if (role === 'proxy') return `through the proxy ${hostname}`;
  return role === 'forwarded' ? `to a cloud model, which its server runs at ${hostname}` : `to ${hostname}`;
}
