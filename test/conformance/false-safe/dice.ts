import { createHash } from 'node:crypto';

/** Choices that follow from a seed, for generators whose next choice depends on what a server did. */
export class Dice {
  private rolls = 0;

  constructor(private readonly seed: string) {}

  chance(probability: number): boolean {
    return this.roll() < probability;
  }

  pick<T>(options: readonly T[]): T {
    return options[Math.floor(this.roll() * options.length)] as T;
  }

  maybe<T>(probability: number, options: readonly T[]): T | undefined {
    return this.chance(probability) ? this.pick(options) : undefined;
  }

  times<T>(counts: readonly number[], make: (index: number) => T): T[] {
    return Array.from({ length: this.pick(counts) }, (_, index) => make(index));
  }

  private roll(): number {
    return (
      createHash('sha256')
        .update(`${this.seed} ${this.rolls++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }
}
