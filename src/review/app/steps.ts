/** Runs steps in the order of their keys, however fast those come. A step handles its own failure. */
export class Steps {
  pending = 0;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly onChange: () => void) {}

  add(step: () => unknown): void {
    this.pending++;
    this.onChange();
    this.last = this.last.then(step, step).finally(() => {
      this.pending--;
      this.onChange();
    });
  }
}
