import { uniq } from 'es-toolkit/array/uniq';
import { z } from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

export function shapeOf(schema: z.ZodType): Shape {
  const root: Schema = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return new Shape([root], root);
}

/** What a schema allows at one place in a file, over all the alternatives of its unions. */
export class Shape {
  private readonly options: Schema[];

  constructor(
    schemas: unknown[],
    private readonly root: Schema,
  ) {
    this.options = schemas.flatMap((schema) => this.flatten(schema, 0));
  }

  /** True where the schema takes anything, or knows nothing of this place. */
  get open(): boolean {
    return this.options.length === 0 || this.options.some((option) => !option.type && valuesOf(option).length === 0);
  }

  get types(): string[] {
    return uniq(this.options.flatMap((option) => option.type ?? valuesOf(option).map((value) => typeof value)));
  }

  get keys(): string[] {
    const named = (option: Schema): string[] => valuesOf(option.propertyNames).map(String);
    return uniq(this.options.flatMap((option) => [...Object.keys(option.properties ?? {}), ...named(option)]));
  }

  get values(): string[] {
    return uniq(this.options.flatMap(valuesOf).map(String));
  }

  get description(): string | undefined {
    return this.options.find((option) => option.description)?.description;
  }

  takes(type: 'string' | 'number' | 'boolean' | 'null'): boolean {
    return this.types.includes(type) || (type === 'number' && this.types.includes('integer'));
  }

  /** A keyword in any case, as the schema spells it. Other text is left alone. */
  spell(text: string): string {
    const { values } = this;
    return values.includes(text) ? text : (values.find((value) => value.toLowerCase() === text.toLowerCase()) ?? text);
  }

  /** Keeps the alternatives whose fixed values, such as `provider: whisper`, agree with the map's. */
  narrow(typed: Map<string, string>): Shape {
    if (this.options.length < 2) return this;
    const fitting = this.options.filter((option) =>
      Object.entries(option.properties ?? {}).every(([key, schema]) => {
        const fixed = typeof schema === 'object' ? schema.const : undefined;
        const written = typed.get(key);
        return fixed === undefined || written === undefined || written.toLowerCase() === String(fixed).toLowerCase();
      }),
    );
    return fitting.length > 0 ? new Shape(fitting, this.root) : this;
  }

  member(key: string): Shape {
    const schemas = this.options.map(({ properties = {}, additionalProperties }) =>
      Object.hasOwn(properties, key) ? properties[key] : additionalProperties,
    );
    return new Shape(schemas, this.root);
  }

  element(index: number): Shape {
    const schemas = this.options.map((option) => option.prefixItems?.[index] ?? option.items);
    return new Shape(schemas, this.root);
  }

  private flatten(candidate: unknown, depth: number): Schema[] {
    if (typeof candidate !== 'object' || candidate === null || depth > 16) return [];
    const schema = candidate as Schema;
    const referred =
      schema.$ref === '#' ? this.root : schema.$ref && this.root.$defs?.[schema.$ref.replace(/.*\//, '')];
    const parts = referred ? [referred] : (schema.anyOf ?? schema.oneOf ?? schema.allOf);
    if (!parts) return [schema];
    const options = parts.flatMap((part) => this.flatten(part, depth + 1));
    return schema.description ? options.map((option) => ({ ...option, description: schema.description })) : options;
  }
}

function valuesOf(schema: Schema | boolean | undefined): unknown[] {
  if (typeof schema !== 'object') return [];
  return schema.enum ?? (schema.const === undefined ? [] : [schema.const]);
}
