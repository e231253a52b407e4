import { XMLValidator } from 'fast-xml-parser';
import { z } from 'zod';
import { xmlParser } from '../xml.js';
import type { Fail, TimedLabel } from './timed-label.js';

const LISTS = ['MEDIA_DESCRIPTOR', 'TIME_SLOT', 'TIER', 'ANNOTATION'];

const annotation = z.object({
  ANNOTATION_ID: z.string(),
  ANNOTATION_VALUE: z.string().catch(''),
  ANNOTATION_REF: z.string().optional(),
  TIME_SLOT_REF1: z.string().optional(),
  TIME_SLOT_REF2: z.string().optional(),
});

const documentSchema = z.object({
  ANNOTATION_DOCUMENT: z.object({
    HEADER: z
      .object({ MEDIA_DESCRIPTOR: z.array(z.object({ TIME_ORIGIN: z.coerce.number().default(0) })).default([]) })
      .catch({ MEDIA_DESCRIPTOR: [] }),
    TIME_ORDER: z
      .object({ TIME_SLOT: z.array(z.object({ TIME_SLOT_ID: z.string(), TIME_VALUE: z.coerce.number().optional() })) })
      .catch({ TIME_SLOT: [] }),
    TIER: z
      .array(
        z.object({
          TIER_ID: z.string(),
          ANNOTATION: z
            .array(z.object({ ALIGNABLE_ANNOTATION: annotation.optional(), REF_ANNOTATION: annotation.optional() }))
            .default([]),
        }),
      )
      .default([]),
  }),
});

export function parseElan(xml: string, fail: Fail): TimedLabel[] {
  const { HEADER, TIME_ORDER, TIER } = parseDocument(xml, fail);
  // ELAN counts from where the media were synchronised, which need not be where the file starts.
  const [origin = 0, another] = new Set(HEADER.MEDIA_DESCRIPTOR.map(({ TIME_ORIGIN }) => TIME_ORIGIN));
  if (another !== undefined) fail('Its media files have different offsets, so a time could belong to either.');

  const times = new Map(TIME_ORDER.TIME_SLOT.map((slot) => [slot.TIME_SLOT_ID, slot.TIME_VALUE]));
  const annotations = TIER.flatMap(({ TIER_ID, ANNOTATION }) =>
    ANNOTATION.flatMap((it) => it.ALIGNABLE_ANNOTATION ?? it.REF_ANNOTATION ?? []).map((it) => ({ ...it, TIER_ID })),
  );
  const byId = new Map(annotations.map((it) => [it.ANNOTATION_ID, it]));
  return annotations.flatMap((it) => {
    let timed: typeof it | undefined = it;
    for (let depth = 0; timed?.ANNOTATION_REF && depth < 20; depth++) timed = byId.get(timed.ANNOTATION_REF);
    const [start, end] = [timed?.TIME_SLOT_REF1, timed?.TIME_SLOT_REF2].map((slot) => times.get(slot ?? ''));
    if (start === undefined || end === undefined) return [];
    return { tier: it.TIER_ID, text: it.ANNOTATION_VALUE, start: (start + origin) / 1000, end: (end + origin) / 1000 };
  });
}

function parseDocument(xml: string, fail: Fail): z.output<typeof documentSchema>['ANNOTATION_DOCUMENT'] {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- its successor is a further package
  const verdict = XMLValidator.validate(xml.trimStart());
  if (verdict !== true) fail('The XML is damaged.', verdict.err.line);
  const parser = xmlParser(LISTS, { parseTagValue: false });
  try {
    return documentSchema.parse(parser.parse(xml)).ANNOTATION_DOCUMENT;
  } catch {
    return fail('This XML file is not an ELAN document.');
  }
}
