/** Keeps the values that were asked for last, since each is slow to make and too large to keep them all. */
export class Recent<Value> {
  private readonly values = new Map<string, Value>();

  constructor(private readonly kept: number) {}

  get(key: string, make: () => Value): Value {
    const value = this.values.get(key) ?? make();
    this.forget(key);
    this.values.set(key, value);
    for (const old of [...this.values.keys()].slice(0, -this.kept)) this.forget(old);
    return value;
  }

  forget(key: string): void {
    this.values.delete(key);
  }
}
