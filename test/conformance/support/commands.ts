import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';

export const CHECKOUT = resolve(__dirname, '../../..');

/** Runs a command, and throws with all its output unless it exits with `expectedStatus`. */
export function run(cwd: string, [program, ...args]: [string, ...string[]], expectedStatus = 0) {
  // Without what `npm run` adds to the environment, so that nothing is borrowed from this checkout.
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(package_|config_local_prefix)/.test(name));
  const PATH = process.env.PATH?.split(':')
    .filter((folder) => !folder.endsWith('node_modules/.bin'))
    .join(':');
  const env = { ...Object.fromEntries(inherited), PATH };
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
  if (error) throw error;
  if (status !== expectedStatus) throw new Error(`${program} ${args.join(' ')} exited ${status}:\n${stdout}${stderr}`);
  return { stdout, stderr };
}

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
