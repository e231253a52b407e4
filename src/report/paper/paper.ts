import { flowSteps, type FlowStep } from '../flow.js';
import { methodsOf } from '../methods.js';
import type { Report } from '../report.js';
import { mainTableOf, type PaperTable } from './main-table.js';

/** What an author takes from the report into a manuscript. It holds no speech and no participant's id. */
export interface Paper {
  /** What no reader of these parts may miss, such as that calls are still to run. */
  notices: string[];
  methods: string[];
  flow: FlowStep[];
  tables: PaperTable[];
}

export function paperOf(report: Report, notices: string[]): Paper {
  const evaluated = [...report.tasks, ...report.batteries].filter(
    ({ cells, recordings }) => cells.length > 0 && recordings > 0,
  );
  return { notices, methods: methodsOf(report), flow: flowSteps(report.flow), tables: evaluated.map(mainTableOf) };
}
