/** The part of a stream that has been read and not yet handed on. Positions count from its start. */
export class Window {
  bytes: Buffer = Buffer.alloc(0);
  /** Where `bytes` starts in the stream. */
  offset = 0;
  private readonly chunks: Iterator<Buffer>;

  constructor(chunks: Iterable<Buffer>) {
    this.chunks = chunks[Symbol.iterator]();
  }

  /** Reads on, at least doubling, so that a long object costs linear time. False at the end of the stream. */
  grow(): boolean {
    const parts = [this.bytes];
    for (let added = 0; ; ) {
      const { value, done } = this.chunks.next();
      if (done) break;
      added += value.length;
      const isEnough = added > this.bytes.length;
      parts.push(isEnough ? value : Buffer.from(value));
      if (isEnough) break;
    }
    const before = this.bytes.length;
    if (parts.length > 1) this.bytes = Buffer.concat(parts);
    return this.bytes.length > before;
  }

  /** Whether the stream has this many more bytes, which it then holds. */
  holds(count: number): boolean {
    while (this.bytes.length < count) if (!this.grow()) return false;
    return true;
  }

  /** The first `needle` that starts at or after `from`, searching little further than `limit`; else -1. */
  find(needle: string, from: number, limit: number): number {
    for (;;) {
      const index = this.bytes.indexOf(needle, from, 'latin1');
      if (index >= 0 || this.bytes.length > limit || !this.grow()) return index;
    }
  }

  /** One character for each byte, so that a match's index is a position. */
  peek(count: number): string {
    this.holds(count);
    return this.bytes.toString('latin1', 0, count);
  }

  take(count: number): Buffer {
    const taken = this.bytes.subarray(0, count);
    this.bytes = this.bytes.subarray(count);
    this.offset += taken.length;
    return taken;
  }

  close(): void {
    this.chunks.return?.();
  }
}
