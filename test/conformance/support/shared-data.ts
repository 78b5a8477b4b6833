import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/** A path below ../shared/data, the reference data beside the checkout. Missing data is a failure. */
export function sharedPath(...parts: string[]): string {
  const path = resolve(__dirname, '../../../../shared/data', ...parts);
  if (!existsSync(path)) throw new Error(`The conformance suite needs the reference data at ${path}`);
  return path;
}

/** Takes a path below ../shared/data, or what `sharedPath` returned. */
export function readJsonLines<T = any>(path: string): T[] {
  const lines = readFileSync(sharedPath(path), 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}
