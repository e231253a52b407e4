import { sha256OfValue } from '../../artifacts/hash.js';
import type { BatchRequest } from '../../metadata/batches.js';
import type { CallIdentity } from '../../metadata/records.js';

/**
 * Names the lines of batch files. A call's own id will not do: it is a hash of the participant's id among things that
 * the service can see, so it could be tried against a list of ids. A name is made from the request and its cell alone,
 * so it is the same in every copy of a study, and a result can never be bound to another prompt.
 */
export class CustomIds {
  private readonly byCall: Map<string, string>;
  private readonly taken: Set<string>;

  constructor(exported: readonly BatchRequest[]) {
    this.byCall = new Map(exported.map(({ call, customId }) => [call, customId]));
    this.taken = new Set(this.byCall.values());
  }

  /** A call keeps the name that it first had. Recordings with the very same transcript are told apart by a count. */
  of(call: string, { cell, messages, contract, settings, repeat }: CallIdentity): string {
    const known = this.byCall.get(call);
    if (known) return known;
    for (let twin = 0; ; twin++) {
      const customId = sha256OfValue({ cell, messages, contract, settings, repeat, twin }).slice(0, 32);
      if (this.taken.has(customId)) continue;
      this.taken.add(customId);
      return customId;
    }
  }
}
