import type { Cluster } from '../cluster/types';
import type { Namespace } from '../k8s/namespace';
import type { Pod } from '../k8s/pod';
import type { Violation } from '../pss/evaluate';
import type { Workload } from '../workloads/types';
import type { Variant } from '../workloads/variants';

export type Verdict = 'allowed' | 'denied' | 'unknown';

/** A pod on its way through admission. */
export interface Request {
  workload: Workload;
  variant: Variant;
  /** As the earlier stages left it. */
  pod: Pod;
  /** False once a stage could not tell what it would fill in. */
  isFinal: boolean;
}

export interface Outcome {
  verdict: Verdict;
  /** Why it is denied or unknown. */
  message?: string;
  /** The policy or standard that decided. */
  policy?: string;
  violations?: Violation[];
  /** From a stage that changes pods: the pod that later stages see. */
  pod?: Pod;
  /** Set by a stage that would change this pod and cannot tell how. */
  leavesUnknownDefaults?: boolean;
  warnings?: string[];
}

/** Gives nothing for a pod that it has no say in. */
export type Stage = (request: Request) => Outcome | undefined;

/** One way in which a cluster admits pods. */
export interface Mechanism {
  id: string;
  /** Does the work that is needed once for a cluster. Gives nothing if the cluster lacks this mechanism. */
  prepare(cluster: Cluster): ((namespace: Namespace) => Stage) | undefined;
}
