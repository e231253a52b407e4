import { EventEmitter } from 'node:events';
import type { Problem } from '../errors.js';

/** Tells of an unasked erasure as it happens, since the command may yet fail, or be stopped, and return no result. */
export const erasureNotices = new EventEmitter<{ erased: [Problem] }>();
