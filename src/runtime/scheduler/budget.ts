/** A ceiling on what one run spends. A call starts only when its estimate still fits beside the calls in flight. */
export class Budget {
  spent = 0;
  private reserved = 0;
  private inFlight = 0;
  private waiting: (() => void)[] = [];

  constructor(readonly ceiling = Infinity) {}

  /** Returns the function that settles the reservation with the real cost, or undefined where the call cannot be afforded. */
  async reserve(estimate: () => number): Promise<((cost: number) => void) | undefined> {
    for (;;) {
      const amount = estimate();
      if (amount === 0) return (cost) => void (this.spent += cost);
      if (this.spent + this.reserved + amount <= this.ceiling + 1e-12) return this.hold(amount);
      if (this.inFlight === 0) return undefined;
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
  }

  private hold(amount: number): (cost: number) => void {
    this.reserved += amount;
    this.inFlight++;
    return (cost) => {
      this.reserved = --this.inFlight === 0 ? 0 : this.reserved - amount;
      this.spent += cost;
      for (const wake of this.waiting.splice(0)) wake();
    };
  }
}
