// The fields of a pod that an SCC or a PSP may fill in.
import { containersOf, type Pod } from '../k8s/pod';
import type { FieldChange } from '../report/types';

type Holder = Record<string, unknown>;

export interface Slot {
  container?: string;
  /** From the container, or else from the pod. */
  field: string;
  holder: Holder;
  key: string;
  value: unknown;
}

const COMMON_KEYS = ['runAsUser', 'runAsGroup', 'runAsNonRoot', 'seLinuxOptions', 'seccompProfile'];
const POD_KEYS = [...COMMON_KEYS, 'fsGroup', 'supplementalGroups'];
const CONTAINER_KEYS = [...COMMON_KEYS, 'allowPrivilegeEscalation', 'readOnlyRootFilesystem'];
const PROFILE_ANNOTATION = /^(container\.)?(seccomp|apparmor)\./;

/** Those that are set, each under a key that is equal for the same field of two pods. */
export function slotsOf({ metadata, spec }: Pod): Map<string, Slot> {
  const slots = new Map<string, Slot>();
  const add = (holder: object | undefined, path: string, keys: readonly string[], container?: string): void => {
    for (const key of holder ? keys : []) {
      const value = (holder as Holder)[key];
      if (value === undefined) continue;
      const field = path === 'metadata.annotations' ? `${path}[${key}]` : `${path}.${key}`;
      slots.set(`${container ?? ''} ${field}`, { container, field, holder: holder as Holder, key, value });
    }
  };
  const profiles = Object.keys(metadata?.annotations ?? {}).filter((key) => PROFILE_ANNOTATION.test(key));
  add(metadata?.annotations, 'metadata.annotations', profiles);
  add(spec, 'spec', ['runtimeClassName']);
  add(spec.securityContext, 'spec.securityContext', POD_KEYS);
  for (const { name, securityContext } of containersOf(spec)) {
    add(securityContext, 'securityContext', CONTAINER_KEYS, name);
    add(securityContext?.capabilities, 'securityContext.capabilities', ['add', 'drop'], name);
  }
  return slots;
}

/** Whatever the order of their keys. A value here is a scalar, or one level of them. */
export function areSame(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  const [first, second] = [a, b] as [Holder, Holder];
  for (const key in first) if (first[key] !== second[key]) return false;
  for (const key in second) if (first[key] !== second[key]) return false;
  return true;
}

export function changedFields(before: Pod, after: Pod): FieldChange[] {
  const [old, next] = [slotsOf(before), slotsOf(after)];
  return Array.from(new Map([...old, ...next]), ([id, { container, field }]) => ({
    container,
    field,
    from: old.get(id)?.value,
    to: next.get(id)?.value,
  })).filter(({ from, to }) => !areSame(from, to));
}
