import { MCS, SUPPLEMENTAL_GROUPS, UID_RANGE } from '../../checker/k8s/id-ranges';
import { FEATURE_GATE, KINDS } from '../../checker/k8s/kinds';
import type { Manifest } from '../../checker/k8s/objects';
import type { Pod } from '../../checker/k8s/pod';
import { POD_SECURITY_GATE } from '../../checker/openshift/feature-gate';
import { MINIMAL_STANDARD, SYNCER } from '../../checker/openshift/ownership';
import { SUBJECT_TYPE } from '../../checker/openshift/readiness';
import { labelsFor } from '../../checker/pss/labels';
import { storedScc } from '../../checker/scc/stored-form';
import type { Platform } from './generate';
import * as grants from './grants';
import type { Needs } from './pods';

const ANY = { type: 'RunAsAny' };

const scc = (name: string, fields: object): Manifest => ({
  ...storedScc(
    grants.objectOf(
      KINDS.scc,
      { name },
      {
        runAsUser: ANY,
        seLinuxContext: { type: 'MustRunAs' },
        seccompProfiles: ['runtime/default'],
        volumes: grants.SAFE_VOLUMES,
        ...fields,
      },
    ),
  ),
});

const SCCS = [
  scc('restricted-v2', {
    allowPrivilegeEscalation: false,
    allowedCapabilities: ['NET_BIND_SERVICE'],
    fsGroup: { type: 'MustRunAs' },
    requiredDropCapabilities: ['ALL'],
    runAsUser: { type: 'MustRunAsRange' },
  }),
  scc('privileged', {
    allowHostDirVolumePlugin: true,
    allowPrivilegedContainer: true,
    allowedCapabilities: ['*'],
    seLinuxContext: ANY,
    seccompProfiles: ['*'],
    volumes: ['*'],
  }),
  ...grants.TEAM_POLICIES.map((name) => scc(name, { allowedCapabilities: grants.TEAM_CAPABILITIES })),
];

const GATE = grants.objectOf(
  FEATURE_GATE,
  { name: 'cluster' },
  { status: { featureGates: [{ disabled: [{ name: POD_SECURITY_GATE }], version: '4.20.0' }] } },
);

const sccFor = (needs: Needs, namespace: Manifest): string =>
  ({ restricted: 'restricted-v2', baseline: grants.teamPolicyOf(namespace), privileged: 'privileged' })[needs];

const firstIdOf = (namespace: Manifest): number => 1_000_000_000 + grants.indexOf(namespace) * 10_000;

/** As the range allocator and the label syncer leave it. */
function settle(namespace: Manifest, index: number): void {
  const { metadata } = namespace;
  const standard = { level: grants.ceilingOf(namespace), version: 'latest' } as const;
  const labels = labelsFor({ audit: standard, warn: standard });
  const range = `${firstIdOf(namespace)}/10000`;
  const fields = (keys: string[]): object => Object.fromEntries(keys.map((key) => [`f:${key}`, {}]));
  const owned = { 'f:annotations': fields([MINIMAL_STANDARD]), 'f:labels': fields(Object.keys(labels)) };
  metadata.labels = { ...metadata.labels, ...labels };
  metadata.annotations = {
    [MCS]: `s0:c${100 + Math.floor(index / 100)},c${index % 100}`,
    [SUPPLEMENTAL_GROUPS]: range,
    [UID_RANGE]: range,
    [MINIMAL_STANDARD]: standard.level,
  };
  metadata.managedFields = [{ fieldsV1: { 'f:metadata': owned }, manager: SYNCER, operation: 'Apply' }];
}

function admit(template: Pod, needs: Needs, namespace: Manifest): Pod {
  const { metadata, spec } = structuredClone(template);
  const id = needs === 'restricted' ? firstIdOf(namespace) : undefined;
  const confined = needs !== 'privileged' && {
    fsGroup: id,
    seLinuxOptions: { level: namespace.metadata.annotations?.[MCS] },
    seccompProfile: { type: 'RuntimeDefault' },
  };
  for (const container of spec.containers) {
    const runAsNonRoot = spec.securityContext?.runAsUser ? true : undefined;
    container.securityContext = { ...container.securityContext, runAsNonRoot, runAsUser: id };
  }
  const annotations = {
    'openshift.io/scc': sccFor(needs, namespace),
    ...(confined && grants.SECCOMP_ANNOTATION),
    [SUBJECT_TYPE]: 'serviceaccount',
  };
  const securityContext = { ...spec.securityContext, ...confined };
  return { metadata: { ...metadata, annotations }, spec: { ...spec, securityContext } } as Pod;
}

export const OPENSHIFT: Platform = {
  name: 'openshift',
  clusterObjects: () => [GATE, ...SCCS, ...grants.clusterGrants(KINDS.scc, SCCS)],
  namespaceObjects(namespace, index) {
    settle(namespace, index);
    return grants.namespaceGrants(namespace, sccFor);
  },
  needsIn: grants.needsIn,
  admit,
};
