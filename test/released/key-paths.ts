import type { Names } from './pinned.js';

/** Gathers the keys of JSON values, with their types, by the path of the object that holds them. */
export class KeyPaths {
  readonly found: Names = {};

  /** Notes every key of a command's result, a file or a reply. `source` begins each path. */
  add(source: string, value: unknown) {
    if (typeOf(value) === 'object') this.addMembers(source, value);
    else this.addKey(source, '', value);
  }

  note(path: string, name: string) {
    const names = (this.found[path] ??= []);
    if (!names.includes(name)) names.push(name);
  }

  private addMembers(path: string, object) {
    for (const [key, value] of Object.entries(object)) this.addKey(path, key, value);
  }

  private addKey(path: string, key: string, value) {
    const type = typeOf(value);
    this.note(path, `${key}:${type}`);
    if (type === 'array') for (const element of value) this.addKey(path, `${key}[]`, element);
    if (type === 'object') this.addMembers(`${path}.${key}`, value);
  }
}

function typeOf(value: unknown) {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}
