import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { Problem } from '../../errors.js';
import type { OpenStudy } from '../../plan/open-study.js';
import type { FreezePlan } from '../../plan/plan.js';

/** Warns where a protocol has worked examples that no prompt would show. A study may compare with and without. */
export function unshownExamples({ prompts }: OpenStudy, { tasks }: FreezePlan): Problem[] {
  const pieces = [...prompts.values()].flatMap(({ template }) => template);
  if (pieces.some((piece) => typeof piece !== 'string' && piece.field === 'examples')) return [];
  const withExamples = tasks.filter(({ protocol }) => protocol.forms.some(({ examples }) => examples));
  return uniqBy(withExamples, ({ protocolFile }) => protocolFile).map(({ protocolFile }) => ({
    severity: 'warning',
    code: 'examples-not-shown',
    file: protocolFile,
    place: 'examples',
    message: 'No prompt of this study has {{examples}}, so no scorer is shown these.',
    cure: 'Add {{examples}} to a prompt, before {{evidence}}.',
  }));
}
