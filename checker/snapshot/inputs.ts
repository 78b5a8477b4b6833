import { mechanismsOf } from '../admission/mechanisms';
import type { Cluster } from '../cluster/types';
import { type Source, sourcesOf } from '../input/sources';
import { loadSnapshot } from './load';

/** One cluster's inputs, read when first needed and only as deeply as needed. */
export class Inputs {
  private readonly sources: Source[];
  private shallow?: Cluster;

  constructor(
    paths: readonly string[],
    private readonly kubeVersion?: string,
  ) {
    this.sources = sourcesOf(paths);
  }

  /** Enough for Pod Security, SCC and PSP admission. */
  get cluster(): Cluster {
    this.shallow ??= this.load('security');
    return this.shallow;
  }

  private load(depth: Cluster['depth']): Cluster {
    const { cluster } = loadSnapshot(this.sources, { depth, kubeVersion: this.kubeVersion });
    return mechanismsOf(cluster).reduce((each, { restore }) => restore?.(each) ?? each, cluster);
  }
}
