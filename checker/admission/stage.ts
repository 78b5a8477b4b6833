import type { Pair } from '../change/compare';
import type { Readmit } from '../choice/switches';
import type { Cluster } from '../cluster/types';
import type { Attempt } from '../constraints/decision';
import type { Namespace } from '../k8s/namespace';
import type { Pod } from '../k8s/pod';
import type { Violation } from '../pss/evaluate';
import type { Standard } from '../pss/levels';
import type { Grant } from '../rbac';
import type { Finding, NamespaceReport, Problem, Report, Switch } from '../report/types';
import type { Extras } from '../snapshot/extras';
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
  /** Then: the pod as it may be left, where that could fail Pod Security. */
  readings?: Pod[];
  /** Whether its creator is exempt from Pod Security Admission. */
  isExempt?: boolean;
}

export interface Outcome {
  verdict: Verdict;
  /** Why it is denied or unknown. */
  message?: string;
  /** The policy or standard that decided. */
  policy?: string;
  binding?: string;
  /** The change edits the policy or what it reads, so a doubt is its doing even if there was one before. */
  isChanged?: boolean;
  /** For an unknown verdict: the policy could only warn. */
  isAdvisory?: boolean;
  /** For a denial: its running pods suggest that it gets in all the same. */
  isDoubtful?: boolean;
  violations?: Violation[];
  /** From a stage that changes pods: the pod that later stages see. */
  pod?: Pod;
  /** Set by a stage that would change this pod and cannot tell how. */
  leavesUnknownDefaults?: boolean;
  readings?: Pod[];
  /** Set by a stage that knows the pod's creator to be exempt from Pod Security Admission. */
  exempts?: boolean;
  warnings?: string[];
  choice?: Choice;
}

/** How a stage came to one policy of several. */
export interface Choice {
  noun: string;
  /** In the order tried, up to the one that admits the pod. */
  attempts: Attempt[];
  /** The policies that only the pod's unknown creator holds. */
  borrowed: string[];
  grants(): Grant[];
}

/** Gives nothing for a pod that it has no say in. */
export type Stage<Result = Outcome | Outcome[]> = (request: Request) => Result | undefined;

/** One way in which a cluster admits pods. */
export interface Mechanism {
  id: string;
  /** Does the work that is needed once for a cluster. */
  prepare(cluster: Cluster): (namespace: Namespace) => Stage;
  /** What it reads of a snapshot, beyond what pod security does. */
  needs?(cluster: Cluster): Extras & { detail: boolean };
  /** For a mechanism that judges more than pods. Without a namespace, it gives the cluster-wide objects. */
  judgeObjects?(cluster: Cluster): (namespace: Namespace | undefined) => Judgement[];
  /** Takes out of stored pods what this mechanism put into them. */
  restore?(cluster: Cluster): Cluster;
  /** What the platform's own controllers make of a change. */
  settle?(changed: Cluster): Cluster;
  /** The objects whose edit may reject a workload, which only a fresh and whole snapshot can rule out. */
  tightened?(today: Cluster, changed: Cluster): string[];
  /** The workloads of one namespace that are admitted as before, but not in the same way. */
  switches?(namespace: string, pairs: readonly Pair[], readmit: Readmit): Switch[];
  /** What else there is to say of a change. */
  review?(today: Cluster, changed: Cluster): Concern[];
  /** For a platform that picks a namespace's target itself. */
  targetOf?(cluster: Cluster, namespace: Namespace): Target | undefined;
  describeNamespace?(cluster: Cluster, namespace: Namespace): Partial<NamespaceReport>;
  describeCluster?(cluster: Cluster, namespaces: readonly NamespaceReport[]): Partial<Report>;
}

/** What a policy has against an object other than a pod. */
export interface Judgement extends Pick<Outcome, 'isChanged' | 'isAdvisory'> {
  /** Equal for one object before and after a change. */
  identity: string;
  /** The requests of which this is said. */
  operations: readonly ('CREATE' | 'UPDATE')[];
  /** The snapshot lacks it, and it makes no pods. */
  isIncidental: boolean;
  finding: Finding;
}

export interface Concern extends Problem {
  /** Whether it stops the change. */
  blocks?: boolean;
}

export interface Target extends Standard {
  /** Why the real target may be looser than this. */
  unknown?: string;
}
