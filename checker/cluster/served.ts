import { UID_RANGE } from '../k8s/id-ranges';
import { FEATURE_GATE, KINDS, type KindInfo, keyOf } from '../k8s/kinds';
import { groupKind, groupOf } from '../k8s/objects';
import { formatKubeVersion } from '../k8s/version';
import { getOrAdd } from '../support/collections';
import type { Cluster, Facts } from './types';

export const LAST_WITH_PSP = 24;
const FIRST_WITH_ADMISSION_POLICIES = 30;

export function describeServed({ group, version, kind, resource, namespaced }: KindInfo): string {
  return [group, version, kind, resource, namespaced ? 'Namespaced' : 'Cluster'].join('/');
}

const servedByFacts = new WeakMap<Facts, KindInfo[]>();

/** Gives nothing for a dump. */
export function servedKinds({ facts }: Cluster): KindInfo[] | undefined {
  const { served } = facts;
  const parse = (text: string): KindInfo => {
    const [group = '', version = '', kind = '', resource = '', scope] = text.split('/');
    return { group, version, kind, resource, namespaced: scope === 'Namespaced' };
  };
  return served && getOrAdd(servedByFacts, facts, () => served.map(parse));
}

function hasGroup(cluster: Cluster, group: string): boolean {
  return (
    servedKinds(cluster)?.some((kind) => kind.group === group) ??
    cluster.facts.listed.some((kind) => kind.endsWith(`.${group}`))
  );
}

const openShiftByFacts = new WeakMap<Facts, boolean>();

export function isOpenShift(cluster: Cluster): boolean {
  return getOrAdd(openShiftByFacts, cluster.facts, () => {
    if (hasGroup(cluster, KINDS.scc.group)) return true;
    if (cluster.facts.served) return false;
    if (hasGroup(cluster, FEATURE_GATE.group)) return true;
    const hasRanges = [...cluster.namespaces.values()].some(({ metadata }) => metadata.annotations?.[UID_RANGE]);
    return hasRanges || hasAdmittedPods(cluster);
  });
}

/** Pods are held as JSON, in which these quotes can only be those of a key. */
function hasAdmittedPods({ namespaces, workloads }: Cluster): boolean {
  return [...workloads].some(
    // A Namespace would have shown its ranges.
    ([name, all]) =>
      !namespaces.has(name) && all.some(({ pods }) => pods.some((pod) => pod.includes('"openshift.io/scc":'))),
  );
}

/** Why the cluster cannot take this kind, if that is known. Kinds that are not ours to judge pass. */
export function whyUnserved(cluster: Cluster, type: { apiVersion: string; kind: string }): string | undefined {
  const { server } = cluster;
  const kind = groupKind(type);
  const runs = server === undefined ? '' : `, and this cluster runs ${formatKubeVersion(server)}`;
  if (kind === keyOf(KINDS.psp)) {
    const isGone = server === undefined ? false : server > LAST_WITH_PSP;
    if (isGone) return `PodSecurityPolicy ends with Kubernetes v1.${LAST_WITH_PSP}${runs}`;
    if (type.apiVersion !== 'policy/v1beta1') return 'PodSecurityPolicy is served as policy/v1beta1 only';
  }
  if (kind === keyOf(KINDS.admissionPolicy) || kind === keyOf(KINDS.admissionPolicyBinding)) {
    const isStable = type.apiVersion.endsWith('/v1');
    if (isStable && server !== undefined && server < FIRST_WITH_ADMISSION_POLICIES) {
      return `admission policies need Kubernetes v1.${FIRST_WITH_ADMISSION_POLICIES}${runs}`;
    }
    const isEnabled = servedKinds(cluster)?.some(
      ({ group, version, kind }) => `${group}/${version}` === type.apiVersion && kind === type.kind,
    );
    if (!isStable && !isEnabled) return `${type.apiVersion} is off by default; use admissionregistration.k8s.io/v1`;
  }
  if (kind === keyOf(KINDS.scc) && !isOpenShift(cluster))
    return 'SCCs need OpenShift, and the snapshot shows no sign of it';
  const group = groupOf(type.apiVersion);
  if (group === 'management.cattle.io' && servedKinds(cluster) && !hasGroup(cluster, group))
    return "it belongs in Rancher's management cluster";
  if (group === 'policies.kubewarden.io' && !hasGroup(cluster, group))
    return 'the snapshot shows no sign of Kubewarden';
  return undefined;
}
