import { z } from 'zod';
import type { Brief } from '../../protocol/brief.js';

/**
 * Add a version for any change that can alter a reply. It is part of each call's identity, and a study goes on with the
 * version of its stored results, so each earlier one must keep its replies. Version 2 reads pauses, finds listed words
 * that run together, lets an ending move an accent, leaves graded items alone, and takes none of CHAT's codes for a digit.
 */
export const algorithmSchema = z.literal([1, 2]);

export type Algorithm = z.infer<typeof algorithmSchema>;

export const LATEST_ALGORITHM: Algorithm = 2;

export const algorithmSetting = algorithmSchema
  .optional()
  .describe(`The matcher's version. Default: that of this scorer's stored results, or else ${LATEST_ALGORITHM}.`);

/** A test, and the version of the matcher that is to judge it. */
export interface BaselineBrief extends Brief {
  algorithm: Algorithm;
}
