import { LAST_WITH_PSP } from '../cluster/served';
import { type Cluster, type Facts, objectsOf } from '../cluster/types';
import { KINDS } from '../k8s/kinds';
import { getOrAdd } from '../support/collections';

export const PSP_MARK = 'kubernetes.io/psp';

const onByFacts = new WeakMap<Facts, boolean>();

/** No API tells whether the admission plugin is on, and charts install PSPs either way. Its mark on a pod does. */
export function isPspOn(changed: Cluster): boolean {
  const cluster = changed.base ?? changed;
  return getOrAdd(onByFacts, cluster.facts, () => {
    const running = [...cluster.workloads.values()]
      .flat()
      .filter(({ pods, runsTemplate }) => runsTemplate || pods.length > 0);
    if (running.length === 0) return objectsOf(cluster, KINDS.psp).length > 0;
    return running.some(({ pods }) => pods.some((pod) => pod.includes(`"${PSP_MARK}":`)));
  });
}

export function hasPsps(cluster: Cluster): boolean {
  if ((cluster.server ?? LAST_WITH_PSP) > LAST_WITH_PSP) return false;
  return isPspOn(cluster) || [cluster, cluster.base].some((each) => each && objectsOf(each, KINDS.psp).length > 0);
}
