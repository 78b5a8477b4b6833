export interface Resource {
  group: string;
  version: string;
  /** The plural name, as in a URL. */
  resource: string;
  namespaced: boolean;
}

export interface KindInfo extends Resource {
  kind: string;
}

const RBAC = 'rbac.authorization.k8s.io';
const ADMISSION = 'admissionregistration.k8s.io';

function kind(
  name: string,
  group: string,
  scope: 'namespaced' | 'cluster',
  version = 'v1',
  resource = pluralOf(name),
): KindInfo {
  return { kind: name, group, version, resource, namespaced: scope === 'namespaced' };
}

/** The plural that Kubernetes' own tools guess for a kind. */
export function pluralOf(name: string): string {
  const lower = name.toLowerCase();
  if (/(endpoints|constraints)$/.test(lower)) return lower;
  return /[^aeiou]y$/.test(lower) ? `${lower.slice(0, -1)}ies` : lower.endsWith('s') ? `${lower}es` : `${lower}s`;
}

export const KINDS = {
  namespace: kind('Namespace', '', 'cluster'),
  pod: kind('Pod', '', 'namespaced'),
  replicationController: kind('ReplicationController', '', 'namespaced'),
  deployment: kind('Deployment', 'apps', 'namespaced'),
  replicaSet: kind('ReplicaSet', 'apps', 'namespaced'),
  statefulSet: kind('StatefulSet', 'apps', 'namespaced'),
  daemonSet: kind('DaemonSet', 'apps', 'namespaced'),
  job: kind('Job', 'batch', 'namespaced'),
  cronJob: kind('CronJob', 'batch', 'namespaced'),
  deploymentConfig: kind('DeploymentConfig', 'apps.openshift.io', 'namespaced'),
  serviceAccount: kind('ServiceAccount', '', 'namespaced'),
  limitRange: kind('LimitRange', '', 'namespaced'),
  role: kind('Role', RBAC, 'namespaced'),
  roleBinding: kind('RoleBinding', RBAC, 'namespaced'),
  clusterRole: kind('ClusterRole', RBAC, 'cluster'),
  clusterRoleBinding: kind('ClusterRoleBinding', RBAC, 'cluster'),
  scc: kind('SecurityContextConstraints', 'security.openshift.io', 'cluster'),
  psp: kind('PodSecurityPolicy', 'policy', 'cluster', 'v1beta1'),
  admissionPolicy: kind('ValidatingAdmissionPolicy', ADMISSION, 'cluster'),
  admissionPolicyBinding: kind('ValidatingAdmissionPolicyBinding', ADMISSION, 'cluster'),
} as const;

const KUBEWARDEN = 'policies.kubewarden.io';

export const KUBEWARDEN_KINDS = {
  policyServer: kind('PolicyServer', KUBEWARDEN, 'cluster'),
  policy: kind('AdmissionPolicy', KUBEWARDEN, 'namespaced'),
  policyGroup: kind('AdmissionPolicyGroup', KUBEWARDEN, 'namespaced'),
  clusterPolicy: kind('ClusterAdmissionPolicy', KUBEWARDEN, 'cluster'),
  clusterPolicyGroup: kind('ClusterAdmissionPolicyGroup', KUBEWARDEN, 'cluster'),
} as const;

export const SERVICE = kind('Service', '', 'namespaced');
export const CLAIM = kind('PersistentVolumeClaim', '', 'namespaced');
export const CONTROLLER_REVISION = kind('ControllerRevision', 'apps', 'namespaced');
export const FEATURE_GATE = kind('FeatureGate', 'config.openshift.io', 'cluster');
export const RANCHER_TEMPLATE = kind('PodSecurityPolicyTemplate', 'management.cattle.io', 'cluster', 'v3');
export const ROLLOUT = kind('Rollout', 'argoproj.io', 'namespaced', 'v1alpha1');

/** As `groupKind` gives it for an object. */
export function keyOf({ kind: name, group }: KindInfo): string {
  return group ? `${name}.${group}` : name;
}

export const KNOWN_KINDS: ReadonlyMap<string, KindInfo> = new Map(
  [...Object.values(KINDS), ...Object.values(KUBEWARDEN_KINDS)].map((info) => [keyOf(info), info]),
);

/** The controllers that Kubernetes and OpenShift ship, by `groupKind`. */
export const BUILT_IN_CONTROLLERS: ReadonlySet<string> = new Set(
  [
    KINDS.replicationController,
    KINDS.deployment,
    KINDS.replicaSet,
    KINDS.statefulSet,
    KINDS.daemonSet,
    KINDS.job,
    KINDS.cronJob,
    KINDS.deploymentConfig,
  ].map(keyOf),
);

export function isWorkloadKind(kind: string): boolean {
  return kind === 'Pod' || BUILT_IN_CONTROLLERS.has(kind);
}
