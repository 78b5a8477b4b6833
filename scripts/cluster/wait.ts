import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `probe` gives a truthy value, and returns that value. An error from `probe` ends the wait. */
export async function waitFor<T>(what: string, probe: () => T | Promise<T>, seconds = 100): Promise<NonNullable<T>> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up after ${seconds} s of waiting for ${what}`);
    await sleep(100);
  }
}
