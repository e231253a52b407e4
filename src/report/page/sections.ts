import type { Report, ReportBattery, ReportTask } from '../report.js';
import { auditSection } from './audit-section.js';
import type { HtmlContent } from './html.js';
import { lockSection } from './lock-section.js';
import { checklistSection, methodsSection, termsSection } from './methods-section.js';
import { reviewSection } from './review-section.js';
import { costSection, scopeSection } from './study-sections.js';
import { systemsSection } from './systems-section.js';
import { taskSection } from './task-section.js';
import { taskSupplement } from './task-supplement.js';
import { workloadSection, workloadSupplement } from './workload-section.js';

/** One with no content does not apply to the study, and is left out. */
export interface Section {
  id: string;
  heading: string;
  content: HtmlContent;
}

/** The main report, which is open and prints. */
export function mainSections(report: Report): Section[] {
  const sections = [
    { id: 'lock', heading: 'The lock and its test set', content: lockSection(report) },
    ...tasksOf(report).map(({ id, task }) => ({ id, heading: task.task, content: taskSection(task, report) })),
    { id: 'workload', heading: 'A clinician on the flagged items', content: workloadSection(report) },
    { id: 'review', heading: 'Clinicians’ review', content: reviewSection(report) },
    { id: 'methods', heading: 'Methods', content: methodsSection(report) },
  ];
  return sections.filter(({ content }) => content);
}

/** The supplement, whose sections are folded and print only once they are opened. */
export function supplementSections(report: Report): Section[] {
  const sections = [
    ...tasksOf(report).map(({ id, task }) => {
      return { id: `${id}-supplement`, heading: `More on ${task.task}`, content: taskSupplement(task, report) };
    }),
    { id: 'workload-supplement', heading: 'More on the flagged items', content: workloadSupplement(report) },
    { id: 'audit', heading: 'Audit', content: auditSection(report) },
    { id: 'systems', heading: 'Systems and settings', content: systemsSection(report) },
    { id: 'cost', heading: 'Cost and latency', content: costSection(report) },
    { id: 'scope', heading: 'What is in, and what is out', content: scopeSection(report) },
    { id: 'checklist', heading: 'Reporting checklist', content: checklistSection(report) },
    { id: 'terms', heading: 'Terms', content: termsSection() },
  ];
  return sections.filter(({ content }) => content);
}

/** The tasks and then the batteries, each with the id of its section. */
export function tasksOf({ tasks, batteries }: Report): { id: string; task: ReportTask | ReportBattery }[] {
  return [
    ...tasks.map((task, place) => ({ id: `task-${place + 1}`, task })),
    ...batteries.map((task, place) => ({ id: `battery-${place + 1}`, task })),
  ];
}
