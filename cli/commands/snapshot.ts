import type { Command } from 'commander';
import { printable } from '../../checker/support/text';
import { examples, kubeVersionOption } from '../options';
import { emit, refuseToOverwrite } from '../output';

interface Options {
  output: string;
  kubeVersion?: string;
}

export function snapshot(program: Command): void {
  program
    .command('snapshot')
    .description('write a small snapshot, without secrets, that you can commit')
    .argument('[dump...]', 'kubectl dumps to reduce: files, folders, or - for stdin')
    .requiredOption('-o, --output <file>', 'the snapshot to write, or - for stdout; gzipped if it ends in .gz')
    .addOption(kubeVersionOption())
    .addHelpText('after', examples('podsec snapshot dump.json --kube-version v1.34 --output snapshots/prod.json'))
    .action(run);
}

function run(dumps: string[], { output, kubeVersion }: Options): void {
  const { sourcesOf } = require('../../checker/input/sources') as typeof import('../../checker/input/sources');
  const { reduceToSnapshot } = require('../../checker/snapshot/write') as typeof import('../../checker/snapshot/write');
  refuseToOverwrite(output, dumps);
  const { content, gaps } = reduceToSnapshot(sourcesOf(dumps), { kubeVersion, gzip: output.endsWith('.gz') });
  emit(content, output);
  for (const gap of gaps) console.error(`podsec: incomplete snapshot: ${printable(gap)}`);
}
