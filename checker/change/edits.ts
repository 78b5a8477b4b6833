import { POLICY_REDUCERS } from '../allow-list/policies';
import { type Cluster, objectsOf } from '../cluster/types';
import { type KindInfo, keyOf } from '../k8s/kinds';
import type { KubeObject } from '../k8s/objects';

/** The cluster-wide objects of a kind that a change adds, or gives another spec. */
export function editedBy(changed: Cluster, kind: KindInfo): KubeObject[] {
  if (!changed.base) return [];
  const reduce = POLICY_REDUCERS.get(keyOf(kind));
  // Reducing puts the keys in one order.
  const specOf = (object: KubeObject): string =>
    JSON.stringify(((reduce?.(object, 'security') ?? object) as { spec?: object }).spec);
  const live = new Map(objectsOf(changed.base, kind).map((object) => [object.metadata.name, object]));
  return objectsOf(changed, kind).filter((object) => {
    const twin = live.get(object.metadata.name);
    return twin !== object && (!twin || specOf(twin) !== specOf(object));
  });
}
