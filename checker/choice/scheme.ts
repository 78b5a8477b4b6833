// SCC and PSP admission both choose, for each pod, one policy that its service account or its creator may use.
// This folder holds what the chain does with either.
import type { Cluster } from '../cluster/types';
import type { Decision } from '../constraints/decision';
import type { KindInfo } from '../k8s/kinds';
import type { Namespace } from '../k8s/namespace';
import type { Pod } from '../k8s/pod';
import type { Access } from '../rbac';

export type Decide = (pod: Pod, usable: ReadonlySet<string>) => Decision;

export interface Scheme {
  id: 'scc' | 'psp';
  /** As messages call one policy. */
  noun: string;
  kind: KindInfo;
  /** The annotations that admission puts on a pod. The first names the policy. */
  marks: readonly [string, ...string[]];
  access(cluster: Cluster): Access;
  /** What the decision takes from a namespace, as text. */
  inputsOf?(namespace: Namespace): string;
  /** Gives nothing for a namespace that admission skips, and the cause where the snapshot cannot tell what it does. */
  deciderIn(cluster: Cluster, namespace: Namespace): Decide | string | undefined;
}
