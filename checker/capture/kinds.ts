// What a capture lists. The reader's ClusterRole is made from the same lists.
import { FEATURE_GATE, KINDS, type KindInfo, KUBEWARDEN_KINDS, ROLLOUT } from '../k8s/kinds';

/** Each tier is listed before the next, which owns it, so an owner made meanwhile is still found. */
export const WORKLOAD_TIERS: readonly (readonly KindInfo[])[] = [
  [KINDS.pod],
  [KINDS.replicaSet, KINDS.replicationController, KINDS.job],
  [KINDS.deployment, KINDS.statefulSet, KINDS.daemonSet, KINDS.cronJob, KINDS.deploymentConfig, ROLLOUT],
];

/** What admission reads. A service account decides whether its pods get a token volume, and a LimitRange their resources. */
export const ADMISSION_KINDS: readonly KindInfo[] = [
  KINDS.serviceAccount,
  KINDS.limitRange,
  KINDS.admissionPolicy,
  KINDS.admissionPolicyBinding,
  KINDS.scc,
  KINDS.psp,
  FEATURE_GATE,
  ...Object.values(KUBEWARDEN_KINDS),
];

/** These tell who may use an SCC or a PSP, and are listed only where one of those is served. */
export const RBAC_KINDS: readonly KindInfo[] = [
  KINDS.role,
  KINDS.roleBinding,
  KINDS.clusterRole,
  KINDS.clusterRoleBinding,
];

export const USUAL_KINDS: readonly KindInfo[] = [
  KINDS.namespace,
  ...WORKLOAD_TIERS.flat(),
  ...ADMISSION_KINDS,
  ...RBAC_KINDS,
];

export function isSecret({ group, resource }: Pick<KindInfo, 'group' | 'resource'>): boolean {
  return group === '' && resource === 'secrets';
}
