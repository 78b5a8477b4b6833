// `npm run synth`. Plain `cdk8s synth` empties dist/ before it runs the app, and Argo CD would prune whatever a
// failed run left out. This synthesizes beside dist/ and swaps the result in only once it is whole.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const OUTPUT = 'dist';
const CDK8S = join(__dirname, '../../node_modules/cdk8s-cli/bin/cdk8s');

function synthInto(folder: string): number {
  const args = [CDK8S, 'synth', '--no-check-upgrade', '--output', folder];
  // Its stdout only lists the files, under their temporary names. The report and errors are on stderr.
  return spawnSync(process.execPath, args, { stdio: ['ignore', 'ignore', 'inherit'] }).status ?? 1;
}

const scratch = mkdtempSync(`.${OUTPUT}-`);
try {
  const fresh = join(scratch, 'fresh');
  process.exitCode = synthInto(fresh);
  if (process.exitCode === 0) {
    mkdirSync(OUTPUT, { recursive: true });
    renameSync(OUTPUT, join(scratch, 'previous'));
    renameSync(fresh, OUTPUT);
  }
  console.error(process.exitCode === 0 ? `Wrote ${OUTPUT}/` : `Synth failed; ${OUTPUT}/ is unchanged.`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
