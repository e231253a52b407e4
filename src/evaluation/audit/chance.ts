/** A check that rests on counts trips only where chance would give them less often than this. */
export const RARE = 0.01;

/** The chance of at least `hits` in so many independent trials. */
export function chanceOfAtLeast(hits: number, trials: number, rate: number): number {
  if (hits <= 0 || rate >= 1) return 1;
  if (hits > trials || rate <= 0) return 0;
  let log = hits * Math.log(rate) + (trials - hits) * Math.log1p(-rate);
  for (let step = 1; step <= hits; step++) log += Math.log((trials - hits + step) / step);
  let chance = 0;
  for (let count = hits; count <= trials; count++) {
    chance += Math.exp(log);
    log += Math.log(((trials - count) * rate) / ((count + 1) * (1 - rate)));
  }
  return Math.min(1, chance);
}
