import { type X2jOptions, XMLParser } from 'fast-xml-parser';

/** Reads attributes as plain keys, and the elements named in `lists` as arrays even where there is only one. */
export function xmlParser(lists: readonly string[], options: X2jOptions): XMLParser {
  const isArray = (name: string): boolean => lists.includes(name);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- its successor needs a further package
  return new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', htmlEntities: true, isArray, ...options });
}
