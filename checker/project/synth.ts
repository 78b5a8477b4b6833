// Plain `cdk8s synth` empties dist/ before it runs the app, and Argo CD would prune whatever a failed run left out.
// This runs the app beside dist/, and moves its files in, each one whole, only once it has succeeded.
import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { load } from 'js-yaml';
import { isRecord } from '../k8s/objects';
import { accessing, InputError } from '../support/errors';
import { CLUSTERS_VARIABLE } from './selection';

const CONFIG = 'cdk8s.yaml';

function readConfig(): { app: string; output: string } {
  const text = accessing(CONFIG, () => readFileSync(CONFIG, 'utf8'));
  let config: unknown;
  try {
    config = load(text);
  } catch (error) {
    throw new InputError(`${CONFIG}: ${(error as Error).message}`);
  }
  const { app, output = 'dist', validations } = isRecord(config) ? config : ({} as Record<string, unknown>);
  if (typeof app !== 'string' || typeof output !== 'string')
    throw new InputError(`${CONFIG}: "app" must be the command that runs the app`);
  if (validations) throw new InputError(`${CONFIG} has validation plugins, which only \`cdk8s synth\` runs.`);
  if (`${process.cwd()}${sep}`.startsWith(`${resolve(output)}${sep}`))
    throw new InputError(`${CONFIG}: "output" must be a folder of its own`);
  return { app, output };
}

function entriesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort() : [];
}

/** With `clusters`, other clusters' files stay as they are. */
export function synthesize(clusters?: readonly string[]): { output: string; succeeded: boolean } {
  const { app, output } = readConfig();
  const fresh = accessing('.', () => mkdtempSync('.dist-'));
  try {
    const env = { ...process.env, CDK8S_OUTDIR: fresh, [CLUSTERS_VARIABLE]: clusters?.join(',') };
    if (spawnSync(app, { shell: true, stdio: ['ignore', 2, 2], env }).status !== 0) return { output, succeeded: false };
    const absent = clusters?.find((id) => !readdirSync(fresh).includes(id));
    if (absent !== undefined) throw new InputError(`The app has no cluster "${absent}".`);
    if (entriesIn(fresh).length === 0)
      throw new InputError('The app wrote nothing. It must call app.synth(), and set no outdir.');
    accessing(output, () => moveIn(fresh, output, clusters));
    return { output, succeeded: true };
  } finally {
    rmSync(fresh, { recursive: true, force: true });
  }
}

function moveIn(fresh: string, output: string, clusters?: readonly string[]): void {
  const written = new Set(entriesIn(fresh));
  for (const entry of written) {
    if (!statSync(join(fresh, entry)).isFile()) continue;
    mkdirSync(dirname(join(output, entry)), { recursive: true });
    renameSync(join(fresh, entry), join(output, entry));
  }
  for (const entry of entriesIn(output).reverse()) {
    if (written.has(entry) || (clusters && !clusters.includes(entry.split(sep)[0] ?? ''))) continue;
    (statSync(join(output, entry)).isDirectory() ? rmdirSync : rmSync)(join(output, entry));
  }
}
