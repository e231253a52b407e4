import { once } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { type Worksheet, writeSpreadsheet } from './spreadsheet.js';

const [{ path, sheets }] = (await once(parentPort!, 'message')) as [{ path: string; sheets: Worksheet[] }];
await writeSpreadsheet(path, sheets);
