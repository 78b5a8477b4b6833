// Random workloads that the server finds valid. Most are near a level, so that tightening often passes.
import { BASELINE, controller, RESTRICTED } from '../../support';
import type { Dice } from './dice';

export const ACCOUNTS = ['default', 'agent', 'tokenless'];
export const EDITABLE_KINDS = ['Deployment', 'Deployment', 'StatefulSet', 'DaemonSet', 'CronJob'];
export const KINDS = [...EDITABLE_KINDS, 'ReplicaSet', 'ReplicationController', 'Job', 'Pod'];

type Tweak = (pod: any, container: any) => unknown;

const secure = (holder: any, fields: object) =>
  Object.assign(holder, { securityContext: { ...holder.securityContext, ...fields } });
const mount =
  (source: object, readOnly?: boolean): Tweak =>
  ({ spec }, container) => {
    spec.volumes = [{ name: 'data', ...source }];
    container.volumeMounts = [{ name: 'data', mountPath: '/data', readOnly }];
  };
const annotate =
  (key: string, value: string): Tweak =>
  ({ metadata }) =>
    Object.assign(metadata, { annotations: { [key]: value } });
const APPARMOR = 'container.apparmor.security.beta.kubernetes.io/app';

const MILD: Tweak[] = [
  mount({ emptyDir: {} }),
  mount({ secret: { secretName: 'a' } }),
  annotate(APPARMOR, 'runtime/default'),
  annotate('example.com/owner', 'shop'),
  ({ metadata }) => Object.assign(metadata.labels, { tier: 'web' }),
  ({ spec }) => Object.assign(spec, { automountServiceAccountToken: false }),
  ({ spec }) => secure(spec, { runAsUser: 1000, fsGroup: 1000 }),
  ({ spec }, container) =>
    Object.assign(spec, {
      initContainers: [
        { name: 'setup', image: 'registry.example.com/setup:1', securityContext: container.securityContext },
      ],
    }),
  (_, container) => secure(container, { readOnlyRootFilesystem: true }),
  (_, container) => Object.assign(container, { image: 'docker.io/app:latest' }),
  (_, container) => Object.assign(container, { env: [{ name: 'MODE', value: 'debug' }] }),
  (_, container) => Object.assign(container, { resources: { limits: { memory: '1024Mi', cpu: '0.5' } } }),
  (_, container) => Object.assign(container, { ports: [{ containerPort: 8080 }] }),
];

const HARSH: Tweak[] = [
  mount({ hostPath: { path: '/var/log' } }, true),
  mount({ hostPath: { path: '/var/log' } }),
  mount({ nfs: { server: 'files', path: '/' } }),
  annotate(APPARMOR, 'unconfined'),
  (pod) => {
    delete pod.spec.securityContext?.seccompProfile;
    annotate('seccomp.security.alpha.kubernetes.io/pod', 'runtime/default')(pod, undefined);
  },
  annotate('container.seccomp.security.alpha.kubernetes.io/app', 'unconfined'),
  ({ spec }, container) => {
    spec.hostNetwork = true;
    container.ports = [{ containerPort: 8080 }];
  },
  ({ spec }) => Object.assign(spec, { hostPID: true }),
  ({ spec }) => secure(spec, { sysctls: [{ name: 'net.ipv4.tcp_keepalive_time', value: '60' }] }),
  ({ spec }) => Object.assign(spec, { initContainers: [{ name: 'setup', image: 'busybox' }] }),
  ({ spec }) => delete spec.securityContext,
  (_, container) => delete container.securityContext,
  (_, container) => secure(container, { runAsUser: 0, runAsNonRoot: false }),
  (_, container) => secure(container, { privileged: true, allowPrivilegeEscalation: true }),
  (_, container) => secure(container, { capabilities: { add: ['NET_ADMIN'], drop: ['ALL'] } }),
  (_, container) => secure(container, { seLinuxOptions: { type: 'container_engine_t' } }),
  (_, container) => Object.assign(container, { ports: [{ containerPort: 8080, hostPort: 8080 }] }),
  (_, container) => Object.assign(container, { livenessProbe: { tcpSocket: { host: 'db', port: 80 } } }),
];

/** `roughness` is the chance of falling short of the restricted level. */
function templateOf(dice: Dice, kind: string, name: string, roughness: number) {
  const spec = structuredClone(dice.chance(roughness) ? BASELINE : RESTRICTED);
  const pod = { metadata: { labels: { app: name } }, spec };
  const tweaks = [...dice.times([0, 1, 2], () => dice.pick(MILD)), dice.maybe(roughness, HARSH)];
  for (const tweak of tweaks) tweak?.(pod, spec.containers[0]);
  spec.serviceAccountName = dice.maybe(0.6, ACCOUNTS);
  if (kind.endsWith('Job')) spec.restartPolicy = 'Never';
  return pod;
}

function specOf(dice: Dice, kind: string, name: string, template: object): object {
  const selector = { matchLabels: { app: name } };
  const replicas = dice.pick([0, 1, 1, 2]);
  switch (kind) {
    case 'CronJob':
      return { schedule: '0 0 29 2 *', suspend: dice.chance(0.5), jobTemplate: { spec: { template } } };
    case 'Job':
      return { template, suspend: dice.chance(0.3) };
    case 'DaemonSet':
      return { template, selector, updateStrategy: { type: 'OnDelete' } };
    case 'ReplicationController':
      return { template, replicas };
    case 'StatefulSet': {
      const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
      const volumeClaimTemplates = dice.maybe(0.6, [[{ metadata: { name: 'data' }, spec: claim }]]);
      // Pods below the partition come back as they were.
      const updateStrategy = dice.pick([{ type: 'OnDelete' }, { rollingUpdate: { partition: 2 } }]);
      return {
        template,
        selector,
        replicas,
        serviceName: name,
        podManagementPolicy: 'Parallel',
        updateStrategy,
        volumeClaimTemplates,
      };
    }
    default:
      return { template, selector, replicas };
  }
}

export function workloadOf(dice: Dice, kind: string, name: string, namespace: string, roughness: number): any {
  const template = templateOf(dice, kind, name, roughness);
  if (kind === 'Pod')
    return { apiVersion: 'v1', kind, metadata: { ...template.metadata, name, namespace }, spec: template.spec };
  const metadata = { labels: dice.maybe(0.5, [{ tier: 'web' }]) };
  return { ...controller(kind, name, {}, { namespace, metadata }), spec: specOf(dice, kind, name, template) };
}

export const jobOrSelf = (workload: any) => workload.spec.jobTemplate ?? workload;

export function edited(dice: Dice, workload: any, roughness: number): any {
  const copy = structuredClone(workload);
  jobOrSelf(copy).spec.template = templateOf(dice, copy.kind, copy.metadata.name, roughness);
  return copy;
}
