/** Whoever is scored before a lock can be in no test set, so no message may say only to score the rest. */
export const FINISH_CALLS =
  'Finish them with `earwitness run`. If they are of people kept back for a test set, set developmentSet in study.yaml first.';
