import { InvalidArgumentError, Option } from 'commander';

export const SNAPSHOT_HELP = 'snapshots or kubectl dumps of one cluster: files, folders, or - for stdin';

export function kubeVersionOption(): Option {
  return new Option(
    '--kube-version <version>',
    "the cluster's version, such as v1.34, where the input does not tell it",
  );
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function days(value: string): number {
  if (!/^\d+(\.\d+)?$/.test(value)) throw new InvalidArgumentError('Give a number of days.');
  return Number(value);
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}
