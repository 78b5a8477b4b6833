import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PROGRAMS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl'];

/** The folder that holds one Kubernetes release's programs, installed from conda-forge on first use. */
export function ensureBinaries(version: string): string {
  const prefix = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kube-reference', version);
  const bin = join(prefix, 'bin');
  if (PROGRAMS.every((program) => existsSync(join(bin, program)))) return bin;

  const packages = [`kubernetes-server=${version}`, `kubernetes-client=${version}`, 'etcd'];
  try {
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', ...packages], {
      stdio: 'pipe',
    });
  } catch (cause) {
    throw new Error(`Could not install Kubernetes ${version} with micromamba: ${(cause as Error).message}`, { cause });
  }
  return bin;
}
