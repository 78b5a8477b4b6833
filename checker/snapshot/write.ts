import { gzipSync } from 'node:zlib';
import type { Source } from '../input/sources';
import { snapshotText } from './format';
import { loadSnapshot } from './load';

export interface ReduceOptions {
  kubeVersion?: string;
  gzip?: boolean;
}

/** The snapshot file for some dumps, and what they lack. */
export function reduceToSnapshot(
  sources: readonly Source[],
  { kubeVersion, gzip }: ReduceOptions,
): { content: Buffer; gaps: string[] } {
  const { cluster, storedFacts } = loadSnapshot(sources, { depth: 'policies', kubeVersion });
  const content = Buffer.concat(Array.from(snapshotText(cluster, storedFacts), (text) => Buffer.from(text)));
  const gaps = cluster.facts.gaps.map(({ namespace, cause }) => (namespace ? `${namespace}: ${cause}` : cause));
  return { content: gzip ? gzipSync(content) : content, gaps };
}
