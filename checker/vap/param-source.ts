import { resourceOf, resourcesOf } from '../cluster/resources';
import { servedKinds } from '../cluster/served';
import type { Cluster } from '../cluster/types';
import { keyOf } from '../k8s/kinds';
import { groupKind, groupOf, type KubeObject, type Manifest } from '../k8s/objects';
import { objectSubject } from '../stored';
import type { ParamKind, ParamSource } from './params';

const CRD = 'CustomResourceDefinition.apiextensions.k8s.io';

/** What a cluster has of a kind of parameters. A capture took only those that the bindings of its day asked for. */
export function paramSourceOf(cluster: Cluster, type: ParamKind, isNewlyAsked: boolean): ParamSource {
  const kind = groupKind(type);
  const { facts, base = cluster } = cluster;
  const allOf = ({ namespaces, objects }: Cluster): readonly KubeObject[] =>
    kind === 'Namespace' ? [...namespaces.values()] : (objects.get(kind) ?? []);
  const objects = allOf(cluster);
  const isUnread = facts.unread.includes(kind) || facts.unread.includes(`*.${groupOf(type.apiVersion)}`);
  const isListed = facts.listed.includes(kind) && !isUnread && kind !== 'Secret';
  const served = servedKinds(cluster)?.some((each) => keyOf(each) === kind);
  const sample = objects[0] ?? allOf(base)[0];
  if (!sample) {
    if (served === false && !isUnread && !cluster.objects.has(CRD)) return { type: 'absent' };
    if (!isListed || !served)
      return { type: 'unknown', cause: `the snapshot holds no ${type.kind} for it to take as parameters` };
  }
  const stored = new Set(allOf(base));
  const resource = sample ? resourceOf(cluster, sample) : resourcesOf(cluster, kind)[0];
  return {
    type: 'listed',
    namespaced: resource?.namespaced ?? true,
    objects: objects.map((object) =>
      objectSubject(object as Manifest, resourceOf(cluster, object), !stored.has(object)),
    ),
    // A dump does not say whether it has them all, and a snapshot made from one keeps only those in use.
    isComplete: isListed && !isNewlyAsked,
  };
}
