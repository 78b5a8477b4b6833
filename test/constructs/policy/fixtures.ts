import { App, Chart, type ChartProps } from 'cdk8s';

export const newChart = (props?: ChartProps) => new Chart(new App(), 'prod', props);

export const emitted = (chart: Chart, kind?: string): any[] =>
  chart.toJson().filter((object) => !kind || object.kind === kind);

// Each of these sets every field there is, in stored form, so that a field lost on the way shows.

const seLinuxOptions = { user: 'system_u', role: 'system_r', type: 'container_t', level: 's0:c1,c2' };
const ranges = [{ min: 10, max: 20 }];

const common = {
  allowPrivilegeEscalation: true,
  defaultAllowPrivilegeEscalation: false,
  allowedCapabilities: ['NET_ADMIN'],
  defaultAddCapabilities: ['CHOWN'],
  requiredDropCapabilities: ['KILL'],
  allowedUnsafeSysctls: ['kernel.msg*'],
  forbiddenSysctls: ['net.core.somaxconn'],
  allowedFlexVolumes: [{ driver: 'example.com/lvm' }],
  readOnlyRootFilesystem: true,
  volumes: ['csi', 'flexVolume', 'hostPath'],
};

export const FULL_SCC: any = {
  ...common,
  priority: 3,
  allowPrivilegedContainer: true,
  allowHostDirVolumePlugin: true,
  allowHostIPC: true,
  allowHostNetwork: true,
  allowHostPID: true,
  allowHostPorts: true,
  seccompProfiles: ['runtime/default', 'localhost/agent.json'],
  userNamespaceLevel: 'RequirePodLevel',
  runAsUser: { type: 'MustRunAsRange', uid: 0, uidRangeMin: 0, uidRangeMax: 9 },
  seLinuxContext: { type: 'MustRunAs', seLinuxOptions },
  fsGroup: { type: 'MustRunAs', ranges },
  supplementalGroups: { type: 'MustRunAs', ranges },
  users: ['deployer'],
  groups: ['operators'],
};

export const FULL_PSP: any = {
  ...common,
  privileged: true,
  hostIPC: true,
  hostNetwork: true,
  hostPID: true,
  hostPorts: [{ min: 0, max: 80 }],
  allowedHostPaths: [{ pathPrefix: '/var/log', readOnly: true }],
  allowedCSIDrivers: [{ name: 'secrets.example.com' }],
  allowedProcMountTypes: ['Unmasked'],
  runAsUser: { rule: 'MustRunAs', ranges },
  runAsGroup: { rule: 'MayRunAs', ranges },
  fsGroup: { rule: 'MustRunAs', ranges },
  supplementalGroups: { rule: 'MustRunAs', ranges },
  seLinux: { rule: 'MustRunAs', seLinuxOptions },
  runtimeClass: { allowedRuntimeClassNames: ['gvisor'], defaultRuntimeClassName: 'gvisor' },
};

export const POD_RULE: any = { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] };

const selector = { matchLabels: { tier: 'web' }, matchExpressions: [{ key: 'team', operator: 'In', values: ['a'] }] };
const rules = [{ ...POD_RULE, resourceNames: ['web'], scope: 'Namespaced' }];
const match = {
  matchPolicy: 'Exact',
  namespaceSelector: selector,
  objectSelector: selector,
  resourceRules: rules,
  excludeResourceRules: rules,
};

export const SMALL_POLICY: any = {
  matchConstraints: { resourceRules: [POD_RULE] },
  validations: [{ expression: '!has(object.spec.hostPID)' }],
};

export const FULL_POLICY: any = {
  failurePolicy: 'Ignore',
  paramKind: { apiVersion: 'example.com/v1', kind: 'Limits' },
  matchConstraints: match,
  matchConditions: [{ name: 'always', expression: 'true' }],
  variables: [{ name: 'limit', expression: '3' }],
  validations: [{ expression: 'true', message: 'No', messageExpression: '"No"', reason: 'Forbidden' }],
  auditAnnotations: [{ key: 'seen', valueExpression: '"yes"' }],
};

export const FULL_BINDING: any = {
  policyName: 'limits',
  validationActions: ['Deny', 'Audit'],
  matchResources: match,
  paramRef: { namespace: 'shop', selector, parameterNotFoundAction: 'Allow' },
};
