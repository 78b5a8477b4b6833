// What a workload becomes once a manifest is applied over it.
import type { Container, Pod } from '../k8s/pod';
import { getOrAdd } from '../support/collections';
import type { Workload } from '../workloads/types';
import { variantsOf } from '../workloads/variants';

const POD_FIELDS = ['hostNetwork', 'hostPID', 'hostIPC', 'hostUsers', 'runtimeClassName'] as const;

/** The old pods go as the new template rolls out, but whatever changed them at admission will do so again. */
export function replacing(live: Workload | undefined, manifest: Workload): Workload {
  if (!live || !manifest.template) return manifest;
  const next = { ...manifest, admitted: live.admitted };
  const { ownerReferences } = live.object.metadata;
  const object = { ...next.object, metadata: { ...next.object.metadata, ownerReferences } };
  if (next.object.spec?.paused ?? live.object.spec?.paused) {
    const revisions = [...next.revisions, ...(live.template ? [live.template] : []), ...live.revisions];
    return { ...next, object, revisions, pods: live.pods };
  }
  const variants = variantsOf(live);
  const templates = variants.filter(({ origin }) => origin === 'template').map(({ pod }) => pod);
  // Without a template there is no telling what admission added.
  if (templates.length === 0) return { ...next, object };
  const template: Pod = JSON.parse(manifest.template);
  const formerPods = new Map<string, string[]>();
  for (const { origin, pod, text, isUnrelated } of variants) {
    if (origin !== 'pod') continue;
    getOrAdd(formerPods, isUnrelated ? text : JSON.stringify(foreseen(template, pod, templates)), () => []).push(text);
  }
  return { ...next, object, pods: [...formerPods.keys()], formerPods };
}

/** `next`, changed as admission changed one of `templates` to make `running`. */
function foreseen(next: Pod, running: Pod, templates: readonly Pod[]): Pod {
  const merge = <T extends object>(read: (pod: Pod) => T | undefined, keys?: readonly (keyof T)[]): T | undefined =>
    withMutations(read(next), read(running), templates.map(read), keys);

  const withAdded = <T extends { name: string }>(own: T[], read: (pod: Pod) => T[] | undefined): T[] | undefined => {
    const declared = new Set([next, ...templates].flatMap((pod) => read(pod) ?? []).map(({ name }) => name));
    const all = [...own, ...(read(running) ?? []).filter(({ name }) => !declared.has(name))];
    return all.length > 0 ? all : undefined;
  };
  const containersIn = (list: 'initContainers' | 'containers'): Container[] | undefined => {
    const own = (next.spec[list] ?? []).map((container) => ({
      ...container,
      securityContext: merge(({ spec }) => spec[list]?.find(({ name }) => name === container.name)?.securityContext),
    }));
    return withAdded<Container>(own, ({ spec }) => spec[list]);
  };

  const annotations = merge(({ metadata }) => metadata?.annotations);
  return {
    ...next,
    metadata: annotations ? { ...next.metadata, annotations } : next.metadata,
    spec: {
      ...merge(({ spec }) => spec, POD_FIELDS),
      securityContext: merge(({ spec }) => spec.securityContext),
      initContainers: containersIn('initContainers'),
      containers: containersIn('containers') ?? [],
      volumes: withAdded(next.spec.volumes ?? [], ({ spec }) => spec.volumes),
    },
  };
}

/** A field that no template explains was set at admission. It stays, unless the new template changes that field. */
function withMutations<T extends object>(
  next: T | undefined,
  running: T | undefined,
  templates: readonly (T | undefined)[],
  keys: readonly (keyof T)[] = Object.keys(running ?? {}) as (keyof T)[],
): T | undefined {
  const isDeclared = (holder: T | undefined, key: keyof T): boolean =>
    templates.some((template) => JSON.stringify(template?.[key]) === JSON.stringify(holder?.[key]));
  const mutated = keys.filter((key) => !isDeclared(running, key) && isDeclared(next, key));
  if (mutated.length === 0) return next;
  return { ...next, ...Object.fromEntries(mutated.map((key) => [key, running?.[key]])) } as T;
}
