import { reduceNamespace } from '../allow-list/namespace';
import { POLICY_REDUCERS } from '../allow-list/policies';
import type { Cluster } from '../cluster/types';
import { CHART } from '../k8s/marks';
import { NAME_LABEL, type Namespace } from '../k8s/namespace';
import { groupKind, identityOf, type KubeObject, type Manifest, type StringMap } from '../k8s/objects';
import type { Pod } from '../k8s/pod';
import { groupBy, sortedBy, unique } from '../support/collections';
import { workloadOf } from '../workloads/from-object';
import type { Workload } from '../workloads/types';
import { variantsOf } from '../workloads/variants';

/** Manifests to be applied, each with its namespace set if it has one. */
export interface Change {
  manifests: readonly Manifest[];
  /** The charts whose whole output this is. What they emitted before and emit no longer, Argo CD prunes. */
  charts: ReadonlySet<string>;
}

/** The cluster once Argo CD has synced the change. */
export function overlay(cluster: Cluster, { manifests, charts }: Change): Cluster {
  const namespaces = new Map(cluster.namespaces);
  const workloads: Workload[] = [];
  const objects: KubeObject[] = [];
  for (const manifest of manifests) {
    const kind = groupKind(manifest);
    const workload = workloadOf(manifest, 'whole');
    if (workload) workloads.push(workload);
    else if (kind !== 'Namespace') objects.push(POLICY_REDUCERS.get(kind)?.(manifest, 'whole') ?? manifest);
    else
      namespaces.set(
        manifest.metadata.name,
        applied(reduceNamespace(manifest, 'whole'), cluster.namespaces.get(manifest.metadata.name)),
      );
  }
  return {
    ...cluster,
    namespaces,
    workloads: withWorkloads(cluster, workloads),
    objects: withObjects(cluster, objects, charts),
  };
}

/** An apply removes what the last one declared, and leaves what others set. */
function applied({ metadata }: Namespace, live: Namespace | undefined): Namespace {
  const merged = (field: 'labels' | 'annotations'): StringMap => {
    const declared = new Set(live?.$declared?.[field]);
    const kept = Object.entries(live?.metadata[field] ?? {}).filter(([key]) => !declared.has(key));
    return { ...Object.fromEntries(kept), ...metadata[field] };
  };
  const labels = { ...merged('labels'), [NAME_LABEL]: metadata.name };
  return {
    ...live,
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { ...live?.metadata, name: metadata.name, labels, annotations: merged('annotations') },
    $applied: { labels: Object.keys(metadata.labels ?? {}), isNew: !live },
  };
}

function withObjects(cluster: Cluster, added: KubeObject[], charts: ReadonlySet<string>): Cluster['objects'] {
  const byKind = groupBy(added, groupKind);
  const isPruned = (object: KubeObject): boolean => charts.has(object.metadata.annotations?.[CHART] ?? '');
  const objects = new Map(cluster.objects);
  for (const kind of unique([...objects.keys(), ...byKind.keys()])) {
    const live = objects.get(kind) ?? [];
    if (!byKind.has(kind) && !live.some(isPruned)) continue;
    const all = new Map(
      [...live.filter((object) => !isPruned(object)), ...(byKind.get(kind) ?? [])].map((object) => [
        identityOf(object),
        object,
      ]),
    );
    objects.set(kind, sortedBy(all.values(), identityOf));
  }
  return objects;
}

function withWorkloads(cluster: Cluster, added: Workload[]): Cluster['workloads'] {
  const workloads = new Map(cluster.workloads);
  for (const [namespace, arrivals] of groupBy(added, ({ object }) => object.metadata.namespace)) {
    if (!namespace) continue;
    const all = new Map(workloads.get(namespace)?.map((workload) => [identityOf(workload.object), workload]));
    for (const arrival of arrivals) {
      const identity = identityOf(arrival.object);
      all.set(identity, replacing(all.get(identity), asTemplate(arrival)));
    }
    workloads.set(
      namespace,
      sortedBy(all, ([identity]) => identity).map(([, workload]) => workload),
    );
  }
  return workloads;
}

/** A Pod's manifest has not been through admission yet. */
function asTemplate(workload: Workload): Workload {
  return { ...workload, template: workload.template ?? workload.pods[0], pods: [], isProposed: true };
}

/** The old pods go as the new template rolls out, but whatever injected their sidecars will do so again. */
function replacing(live: Workload | undefined, next: Workload): Workload {
  if (!live || !next.template) return next;
  const { ownerReferences } = live.object.metadata;
  const object = { ...next.object, metadata: { ...next.object.metadata, ownerReferences } };
  if (next.object.spec?.paused ?? live.object.spec?.paused) {
    return {
      ...next,
      object,
      revisions: [...(live.template ? [live.template] : []), ...live.revisions],
      pods: live.pods,
    };
  }
  const template: Pod = JSON.parse(next.template);
  const variants = variantsOf(live);
  const declaredVolumes = new Set(
    variants
      .flatMap(({ origin, pod }) => (origin === 'template' ? (pod.spec.volumes ?? []) : []))
      .map(({ name }) => name),
  );
  const pods = variants.flatMap(({ origin, pod, injected }) => {
    if (origin === 'template') return [];
    const plus = <T extends { name: string }>(
      own: T[] = [],
      old: T[] = [],
      isInjected: (name: string) => boolean,
    ): T[] => [...own, ...old.filter(({ name }) => isInjected(name) && !own.some((each) => each.name === name))];
    const spec = {
      ...template.spec,
      initContainers: plus(template.spec.initContainers, pod.spec.initContainers, (name) => injected.includes(name)),
      containers: plus(template.spec.containers, pod.spec.containers, (name) => injected.includes(name)),
      volumes: plus(
        template.spec.volumes,
        pod.spec.volumes,
        (name) => live.template !== undefined && !declaredVolumes.has(name),
      ),
    };
    if (spec.initContainers.length === 0) delete (spec as Pod['spec']).initContainers;
    if (spec.volumes.length === 0) delete (spec as Pod['spec']).volumes;
    return [JSON.stringify({ ...template, spec })];
  });
  return { ...next, object, pods: unique(pods) };
}
