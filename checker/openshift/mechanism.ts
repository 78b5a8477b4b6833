import type { Mechanism } from '../admission/stage';
import { choosingMechanism } from '../choice/mechanism';
import type { Scheme } from '../choice/scheme';
import { hasUnknownLabels } from '../cluster/evidence';
import { type Cluster, objectsOf } from '../cluster/types';
import { MCS, SUPPLEMENTAL_GROUPS, UID_RANGE } from '../k8s/id-ranges';
import { KINDS } from '../k8s/kinds';
import { groupKind, type KubeObject } from '../k8s/objects';
import { settingsOf } from '../pss/configuration';
import { sccAccess } from '../rbac';
import { SccAdmission } from '../scc/admission';
import { SCC_ANNOTATION } from '../scc/rules';
import type { Scc } from '../scc/types';
import { getOrAdd } from '../support/collections';
import { enforcementOf } from './feature-gate';
import { isSccSkipped } from './namespaces';
import { withRanges } from './ranges';
import { SUBJECT_TYPE } from './readiness';
import { describeCluster, describeNamespace, targetOn } from './report';
import { reviewSync, withSyncedLabels } from './sync-change';

const admissions = new WeakMap<readonly KubeObject[], SccAdmission>();

const scheme: Scheme = {
  id: 'scc',
  noun: 'SCC',
  kind: KINDS.scc,
  marks: [SCC_ANNOTATION, SUBJECT_TYPE],
  access: sccAccess,
  inputsOf: (namespace) =>
    isSccSkipped(namespace)
      ? ''
      : [UID_RANGE, SUPPLEMENTAL_GROUPS, MCS].map((key) => namespace.metadata.annotations?.[key]).join(' '),
  deciderIn(cluster, namespace) {
    const { name } = namespace.metadata;
    if (isSccSkipped(namespace)) return undefined;
    const base = cluster.base ?? cluster;
    if (hasUnknownLabels(base, name)) return "the input lacks its Namespace object, and with it OpenShift's ID ranges";
    const sccs = objectsOf<Scc>(cluster, KINDS.scc);
    const admission = getOrAdd(admissions, sccs, () => new SccAdmission(sccs));
    return admission.in(base.namespaces.has(name) ? namespace : withRanges(namespace));
  },
};

const choosing = choosingMechanism(scheme);

function withPlatformDefaults(cluster: Cluster): Cluster {
  if (cluster.facts.podSecurity || !enforcementOf(cluster).isOn) return cluster;
  return { ...cluster, settings: settingsOf({ defaults: { enforce: 'restricted' } }) };
}

export const sccAdmission: Mechanism = {
  ...choosing,
  prepare(cluster) {
    const stageIn = choosing.prepare(cluster);
    return (namespace) => {
      const stage = stageIn(namespace);
      // The build controller holds every SCC that it needs, and is OpenShift's one exemption from Pod Security.
      return (request) =>
        groupKind(request.workload.object) === 'Build.build.openshift.io'
          ? { verdict: 'allowed', exempts: true }
          : stage(request);
    };
  },
  restore: (cluster) => withPlatformDefaults(choosing.restore(cluster)),
  settle: withSyncedLabels,
  review: (today, changed) => [
    ...choosing.review(today, changed),
    ...reviewSync(today, changed, () => choosing.tightened(today, changed)),
  ],
  targetOf: targetOn,
  describeNamespace,
  describeCluster,
};
