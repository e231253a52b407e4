import { z } from 'zod';
import { studySchema } from '../../plan/providers.js';
import { protocolSchema } from '../../protocol/protocol.js';
import { referencesSchema } from '../../references/schema.js';

/** The JSON Schema of each file that a researcher writes, by its name. The build puts them in the package. */
export function jsonSchemas(): Record<string, string> {
  const schemas = { study: studySchema, protocol: protocolSchema, references: referencesSchema };
  return Object.fromEntries(
    Object.entries(schemas).map(([name, schema]) => {
      const json = z.toJSONSchema(schema, { io: 'input', target: 'draft-7', unrepresentable: 'any' });
      return [`${name}.schema.json`, `${JSON.stringify({ title: `Earwitness ${name} file`, ...json }, null, 2)}\n`];
    }),
  );
}
