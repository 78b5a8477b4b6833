// schemas/report.schema.json is generated from these types: `npm run schemas`.
import type { Suggestion } from '../exceptions/needs';
import type { Exception } from '../exceptions/types';
import type { KubewardenReport } from '../kubewarden/report-types';
import type { OperatorCondition, ReadinessClass } from '../openshift/readiness';
import type { Level } from '../pss/levels';

/** What `podsec check --format json` prints. */
export interface Report {
  formatVersion: 1;
  /** The id of the `ClusterSecurity` that made the report. */
  cluster?: string;
  snapshot: SnapshotSummary;
  summary: Record<Status, number>;
  /** Present when manifests are laid over the snapshot. `namespaces` then shows the cluster with them applied. */
  change?: ChangeReport;
  /** What admission policies have against cluster-wide objects. */
  findings: Finding[];
  openShift?: OpenShiftReport;
  /** Present where the cluster has PodSecurityPolicies. */
  psp?: PspReport;
  /** Present where the cluster or the change has Kubewarden objects. */
  kubewarden?: KubewardenReport;
  namespaces: NamespaceReport[];
}

export interface OpenShiftReport {
  /** Whether the feature gate is on that enforces restricted by default, and has the label syncer write `enforce`. */
  enforcesByDefault: boolean;
  /** Set where the snapshot does not tell that. */
  assumption?: string;
  /** What the readiness controller would set on `kubeapiservers.operator.openshift.io/cluster`. */
  conditions: OperatorCondition[];
}

export interface PspReport {
  /** False where no pod shows that the admission plugin is on. */
  isOn: boolean;
  drift: Drift[];
}

/** A PSP in the snapshot that is not what its template says. */
export interface Drift {
  policy: string;
  owner: 'cdk8s-podsec' | 'rancher';
  template: string;
  state: 'behind' | 'edited' | 'orphaned' | 'unknown';
}

export interface SnapshotSummary {
  /** Null when neither the snapshot nor the user gave it. */
  kubeVersion: string | null;
  /** Null for a dump, which does not tell when it was taken. */
  capturedAt: string | null;
  ageDays: number | null;
  /** What the snapshot as a whole lacks. With any entry here, no namespace is ready. */
  gaps: string[];
  /** Limits of the answer that do not make it unknown. */
  notes: string[];
}

export type Status = 'violating' | 'unknown' | 'ready' | 'enforced' | 'exempt';

export interface StandardReport {
  level: Level;
  /** `latest`, or such as `v1.34`. */
  version: string;
}

export interface NamespaceReport {
  name: string;
  status: Status;
  /** The platform runs it, so its violations do not set the exit code. */
  system: boolean;
  /** The strictest of its valid labels, else restricted. On OpenShift, what its controllers would choose. */
  target: StandardReport;
  /** What the server enforces, by label or by the cluster's default. */
  enforced: StandardReport;
  /** The strictest level that every workload meets; null without evidence. */
  strictestPassing: Level | null;
  workloadCount: number;
  /** The workloads that fall short of the target or of the enforced level. */
  workloads: WorkloadReport[];
  /** What an SCC, a PSP or an admission policy denies, warns of or cannot judge. */
  findings: Finding[];
  /** The narrowest exceptions with which `workloads` would pass as they are. Each needs a `reason`. */
  suggestedExceptions: Suggestion[];
  /** Present where the namespace is held to a level with exceptions. */
  exceptions?: ExceptionsReport;
  /** The evidence that is missing. */
  unknowns: string[];
  openShift?: {
    /** How the readiness controller would file it. Empty if it finds no violating pod. */
    classes: ReadinessClass[];
    /** Whether the label syncer takes it for its own; null if unknown. */
    controlled: boolean | null;
    syncedLevel: Level | null;
    /** How the syncer comes to that, or why it does not. */
    sync: string;
  };
}

export interface ExceptionsReport {
  standard: StandardReport;
  /** False if the enforce label is loosened and no policy makes up for it. Null if the input holds no policies. */
  isEnforced: boolean | null;
  /** One that no workload uses has an empty `usedBy`. */
  entries: (Exception & { usedBy: string[]; isExpired: boolean })[];
}

export interface WorkloadReport {
  kind: string;
  name: string;
  /** The standard that it fails. */
  standard: StandardReport;
  /** The API server's text after `violates PodSecurity "level:version": `. */
  message: string;
  /** The strictest level that it meets. */
  passes: Level;
  /** The namespace's exceptions cover all its violations. */
  excepted?: true;
  violations: ViolationReport[];
}

export interface ViolationReport {
  /** The check's id. */
  check: string;
  /** The API server's short name for the fault. */
  reason: string;
  /** Absent for a field of the pod itself. */
  container?: string;
  /** From the root of the pod, such as `spec.containers[0].securityContext.privileged`. */
  field: string;
  /** Absent where the fault is that the field is not set. */
  value?: string | number | boolean;
  /** `pod` when only a running pod has the fault, and no template. */
  origin: 'template' | 'pod';
  /** The container is in no template, so a webhook added it. */
  injected?: true;
  /** The value to set at `field`, where that only tightens. Anything else needs a person, or an exception. */
  fix?: unknown;
}

/** What one stage of admission says of one workload. */
export interface Finding {
  namespace?: string;
  kind: string;
  name: string;
  verdict: 'denied' | 'unknown' | 'warned';
  stage: string;
  /** The standard or policy that decided. */
  policy?: string;
  binding?: string;
  message: string;
  violations: ViolationReport[];
}

export interface ChangeReport {
  /** False if anything is newly rejected, undecided or switched by accident, or there is a problem. */
  safe: boolean;
  /** Set where the change is, or includes, an upgrade to this version. */
  upgradeTo?: string;
  newlyRejected: Finding[];
  /** Admitted today, and with the change no longer known to be. */
  undecided: Finding[];
  /** Other reasons to stop the change. */
  problems: Problem[];
  alreadyRejected: Finding[];
  newlyAdmitted: { namespace: string; kind: string; name: string }[];
  /** Workloads that another SCC or PSP would admit, or the same one with other defaults. */
  switches: Switch[];
  /** The namespaces in which the enforced standard moves. */
  levels: { namespace: string; from: StandardReport; to: StandardReport }[];
  /** Effects to know of that do not stop the change. */
  notes: Problem[];
}

export interface Switch {
  namespace: string;
  kind: string;
  name: string;
  stage: 'scc' | 'psp';
  from: string;
  to: string;
  /** How its next pod would differ. */
  changes: FieldChange[];
  /** False stops the change: the workload was not the grantee. */
  accepted: boolean;
}

export interface FieldChange {
  /** Absent for a field of the pod itself. */
  container?: string;
  /** From the container, or else from the pod. */
  field: string;
  /** Absent where the field is not set. */
  from?: unknown;
  to?: unknown;
}

export interface Problem {
  /** Such as `Namespace shop`. */
  subject: string;
  message: string;
}
