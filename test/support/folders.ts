import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';

export const CHECKOUT = resolve(__dirname, '../..');

/** Call at the top of a test file. Gives a function that makes empty folders, all removed after the file's tests. */
export function useScratchFolders(): () => string {
  const root = mkdtempSync(join(tmpdir(), 'podsec-test-'));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return () => mkdtempSync(join(root, 'case-'));
}

/** Every file below a folder, by relative path. */
export function readTree(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((file) => join(file.parentPath, file.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'utf8')]));
}

/** One folder for each test file that imports this. */
export const scratchFolder = useScratchFolders();

/** Writes a file in a new scratch folder, and gives its path. */
export function scratchFile(name: string, content: string | Buffer): string {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** The path of what `kubectl get -o json` would print for these objects. */
export const dumpOf = (objects: readonly object[]) =>
  scratchFile('dump.json', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }));
