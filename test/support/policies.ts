import { Chain } from '../../checker/admission/chain';
import { profileFields, serverDefaults, tokenVolume } from '../../checker/admission/defaults';
import { overlay } from '../../checker/change/overlay';
import type { Cluster } from '../../checker/cluster/types';
import { sourcesOf } from '../../checker/input/sources';
import { loadSnapshot } from '../../checker/snapshot/load';
import { controllerSubjects, podSubject } from '../../checker/stored';
import { variantsOf } from '../../checker/workloads/variants';

/** A v1.34 cluster, read as deeply as admission policies need. */
export const clusterAt = (path: string): Cluster =>
  loadSnapshot(sourcesOf([path]), { depth: 'policies', kubeVersion: 'v1.34' }).cluster;

/** The cluster with these workloads in place of its own. */
export const proposing = (cluster: Cluster, manifests: any[]): Cluster =>
  overlay({ ...cluster, workloads: new Map() }, { manifests, charts: new Set() });

/** What policies see of each workload. */
export function subjectsOf(cluster: Cluster) {
  const chain = new Chain(cluster, [serverDefaults, tokenVolume, profileFields]);
  return [...cluster.workloads].flatMap(([namespace, workloads]) => {
    const admit = chain.admitter(namespace);
    return workloads.map((workload) => ({
      workload,
      controllers: controllerSubjects(workload),
      pods: variantsOf(workload).map((variant) =>
        podSubject(workload, variant, admit(workload, variant).pod, namespace),
      ),
    }));
  });
}
