// The kinds that decide admission, other than namespaces.

import { MARK_PREFIX } from '../k8s/marks';
import type { KubeObject, ObjectMeta } from '../k8s/objects';
import { POD_SECURITY_GATE } from '../openshift/feature-gate';
import type { Subject } from '../rbac/types';
import { selector } from './controller';
import { kubewardenShapes } from './kubewarden';
import { metadataOf, objectOf } from './metadata';
import { isPerson, notePeople } from './people';
import { seLinuxOptions } from './pod';
import {
  flag,
  integer,
  list,
  map,
  noteDropped,
  oneOf,
  record,
  reducerOf,
  type Shape,
  text,
  textMap,
  textOrNumber,
  texts,
} from './shape';

const PSP_ANNOTATION =
  /^((seccomp|apparmor)\.security\.\w+\.kubernetes\.io\/(allowed|default)Profile|serviceaccount\.cluster\.cattle\.io\/pod-security|podsecuritypolicy\.rbac\.user\.cattle\.io\/)/;

export const policyMetadata = metadataOf((key) => key.startsWith(MARK_PREFIX) || PSP_ANNOTATION.test(key), {
  labels: textMap,
});

const ranges = list(record({ min: integer, max: integer }));

const commonConstraints = {
  allowPrivilegeEscalation: flag,
  defaultAllowPrivilegeEscalation: flag,
  allowedCapabilities: texts,
  defaultAddCapabilities: texts,
  requiredDropCapabilities: texts,
  allowedUnsafeSysctls: texts,
  forbiddenSysctls: texts,
  allowedFlexVolumes: list(record({ driver: text })),
  readOnlyRootFilesystem: flag,
  volumes: texts,
};

const sccFields = {
  ...commonConstraints,
  priority: integer,
  allowPrivilegedContainer: flag,
  allowHostDirVolumePlugin: flag,
  allowHostIPC: flag,
  allowHostNetwork: flag,
  allowHostPID: flag,
  allowHostPorts: flag,
  seccompProfiles: texts,
  userNamespaceLevel: text,
  runAsUser: record({ type: text, uid: integer, uidRangeMin: integer, uidRangeMax: integer }),
  seLinuxContext: record({ type: text, seLinuxOptions }),
  fsGroup: record({ type: text, ranges }),
  supplementalGroups: record({ type: text, ranges }),
  users: texts,
  groups: texts,
  $people: texts,
};

export const scc = objectOf(policyMetadata, sccFields, {
  finish(copy, _original, depth) {
    const subjectsOf = (kind: string, names: unknown = []): Subject[] =>
      (names as string[]).map((name) => ({ kind, name }));
    const lists = { users: subjectsOf('User', copy.users), groups: subjectsOf('Group', copy.groups) };
    if (!notePeople(copy, Object.values(lists).flat()) || depth === 'whole') return;
    for (const [key, subjects] of Object.entries(lists))
      copy[key] &&= subjects.filter((each) => !isPerson(each)).map(({ name }) => name);
  },
});

const idRule = record({ rule: text, ranges }, { required: ['rule'] });

const pspSpec = record(
  {
    ...commonConstraints,
    privileged: flag,
    hostIPC: flag,
    hostNetwork: flag,
    hostPID: flag,
    hostPorts: ranges,
    allowedHostPaths: list(record({ pathPrefix: text, readOnly: flag })),
    allowedCSIDrivers: list(record({ name: text })),
    allowedProcMountTypes: texts,
    runAsUser: idRule,
    runAsGroup: idRule,
    fsGroup: idRule,
    supplementalGroups: idRule,
    seLinux: record({ rule: text, seLinuxOptions }),
    runtimeClass: record({ allowedRuntimeClassNames: texts, defaultRuntimeClassName: text }),
  },
  { required: ['runAsUser', 'fsGroup', 'supplementalGroups', 'seLinux'] },
);

export const psp = objectOf(policyMetadata, { spec: pspSpec }, { required: ['spec'] });

/** Rancher notes a template's resource version on each PSP that it makes from it. */
const rancherTemplate = record(
  { apiVersion: text, kind: text, metadata: policyMetadata, spec: pspSpec, $version: text },
  {
    required: ['spec'],
    finish(copy, { metadata }, depth) {
      if (depth !== 'whole') copy.$version ??= (metadata as ObjectMeta).resourceVersion;
    },
  },
);

const role = objectOf(policyMetadata, {
  rules: list(
    record({ apiGroups: texts, resources: texts, resourceNames: texts, verbs: texts, nonResourceURLs: texts }),
  ),
  aggregationRule: record({ clusterRoleSelectors: list(selector) }),
});

const roleBinding = record(
  {
    apiVersion: text,
    kind: text,
    metadata: policyMetadata,
    roleRef: record({ apiGroup: text, kind: text, name: text }, { required: ['kind', 'name'] }),
    subjects: list(record({ apiGroup: text, kind: text, name: text, namespace: text }, { required: ['kind', 'name'] })),
    $people: texts,
  },
  {
    required: ['roleRef'],
    finish(copy, _original, depth) {
      const subjects = (copy.subjects ?? []) as Subject[];
      if (!notePeople(copy, subjects) || depth === 'whole') return;
      copy.subjects = subjects.filter((each) => !isPerson(each));
      noteDropped(copy, 'subjects');
    },
  },
);

export const resourceRules = list(
  record({
    apiGroups: texts,
    apiVersions: texts,
    operations: texts,
    resources: texts,
    resourceNames: texts,
    scope: text,
  }),
);

const matchResources = record({
  resourceRules,
  excludeResourceRules: resourceRules,
  namespaceSelector: selector,
  objectSelector: selector,
  matchPolicy: oneOf('Exact', 'Equivalent'),
});

export const namedExpressions = list(record({ name: text, expression: text }, { required: ['name', 'expression'] }));

export const validations = list(
  record({ expression: text, message: text, messageExpression: text, reason: text }, { required: ['expression'] }),
);

const admissionPolicySpec = record(
  {
    matchConstraints: matchResources,
    matchConditions: namedExpressions,
    variables: namedExpressions,
    validations,
    auditAnnotations: list(record({ key: text, valueExpression: text }, { required: ['key', 'valueExpression'] })),
    paramKind: record({ apiVersion: text, kind: text }, { required: ['apiVersion', 'kind'] }),
    failurePolicy: oneOf('Fail', 'Ignore'),
  },
  { required: ['matchConstraints'] },
);

const bindingSpec = record(
  {
    policyName: text,
    validationActions: list(oneOf('Deny', 'Warn', 'Audit')),
    matchResources,
    paramRef: record({ name: text, namespace: text, selector, parameterNotFoundAction: oneOf('Allow', 'Deny') }),
  },
  { required: ['policyName', 'validationActions'] },
);

export const admissionPolicy = objectOf(policyMetadata, { spec: admissionPolicySpec }, { required: ['spec'] });
export const admissionPolicyBinding = objectOf(policyMetadata, { spec: bindingSpec }, { required: ['spec'] });

/** Of some hundreds of gates, only the one that we read stays. */
function gateLists(gate: Shape): Shape {
  return record(
    { enabled: list(gate), disabled: list(gate) },
    {
      finish(copy, _original, depth) {
        for (const key of depth === 'whole' ? [] : ['enabled', 'disabled']) {
          const gates = copy[key] as (string | { name?: string })[] | undefined;
          const kept = gates?.filter((each) => (typeof each === 'string' ? each : each.name) === POD_SECURITY_GATE);
          if (kept?.length === gates?.length) continue;
          copy[key] = kept;
          if (depth === 'policies') noteDropped(copy, key);
        }
      },
    },
  );
}

const featureGate = record({
  apiVersion: text,
  kind: text,
  metadata: policyMetadata,
  spec: record({ featureSet: text, customNoUpgrade: gateLists(text) }),
  status: record({ featureGates: list(gateLists(record({ name: text }))) }),
});

const amounts = map(textOrNumber);

const limitRange = objectOf(policyMetadata, {
  spec: record({
    limits: list(
      record({
        type: text,
        default: amounts,
        defaultRequest: amounts,
        max: amounts,
        min: amounts,
        maxLimitRequestRatio: amounts,
      }),
    ),
  }),
});

const SHAPES: Record<string, Shape> = {
  ServiceAccount: objectOf(policyMetadata, { automountServiceAccountToken: flag }),
  LimitRange: limitRange,
  'Role.rbac.authorization.k8s.io': role,
  'ClusterRole.rbac.authorization.k8s.io': role,
  'RoleBinding.rbac.authorization.k8s.io': roleBinding,
  'ClusterRoleBinding.rbac.authorization.k8s.io': roleBinding,
  'SecurityContextConstraints.security.openshift.io': scc,
  'FeatureGate.config.openshift.io': featureGate,
  'PodSecurityPolicy.policy': psp,
  'PodSecurityPolicyTemplate.management.cattle.io': rancherTemplate,
  'ValidatingAdmissionPolicy.admissionregistration.k8s.io': admissionPolicy,
  'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io': admissionPolicyBinding,
  ...kubewardenShapes({ metadata: policyMetadata, namedExpressions, validations }),
};

/** By `groupKind`. */
export const POLICY_REDUCERS = new Map(
  Object.entries(SHAPES).map(([kind, shape]) => [kind, reducerOf<KubeObject>(shape)]),
);
