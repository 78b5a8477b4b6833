// A small cluster with PodSecurityPolicies.
import { binding, clusterRole } from './openshift';

export const V1_24 = { kubeVersion: 'v1.24' };

const ANY = { rule: 'RunAsAny' };

/** Without `spec`, it admits any unprivileged pod that sets no seccomp profile, and fills in nothing. */
export const psp = (name: string, spec: object = {}, annotations?: object): any => ({
  apiVersion: 'policy/v1beta1',
  kind: 'PodSecurityPolicy',
  metadata: { name, annotations },
  spec: { runAsUser: ANY, seLinux: ANY, fsGroup: ANY, supplementalGroups: ANY, volumes: ['projected'], ...spec },
});

/** Fills in all that the restricted level asks for. */
export const HARDENING = psp(
  'hardening',
  { runAsUser: { rule: 'MustRunAsNonRoot' }, allowPrivilegeEscalation: false, requiredDropCapabilities: ['ALL'] },
  {
    'seccomp.security.alpha.kubernetes.io/allowedProfileNames': 'runtime/default',
    'seccomp.security.alpha.kubernetes.io/defaultProfileName': 'runtime/default',
  },
);

/** The PSP, and its grant to a group in every namespace. */
export function grantedPsp(policy: any, group = 'system:authenticated'): any[] {
  const { name } = policy.metadata;
  const rule = { apiGroups: ['policy'], resources: ['podsecuritypolicies'], resourceNames: [name], verbs: ['use'] };
  return [policy, clusterRole(name, [rule]), binding(name, name, [{ kind: 'Group', name: group }], null)];
}

/** Marks the pods among `objects` as admission does. */
export function admittedByPsp(name: string, objects: any[]): any[] {
  return objects.map((each) =>
    each.kind === 'Pod'
      ? { ...each, metadata: { ...each.metadata, annotations: { 'kubernetes.io/psp': name } } }
      : each,
  );
}
