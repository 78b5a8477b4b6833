// Objects that only admission policies read. They are kept only where a policy asks for them.
import { reduceToMetadata } from '../allow-list/controller';
import { POLICY_REDUCERS } from '../allow-list/policies';
import { DROPPED } from '../allow-list/shape';
import type { Cluster } from '../cluster/types';
import { isWorkloadKind } from '../k8s/kinds';
import { groupKind, type KubeObject, type Manifest } from '../k8s/objects';
import { type LabelSelector, matchesSelector } from '../k8s/selector';

/** Objects that policies read as `params`. */
export interface ParamSelection {
  /** As `groupKind` gives it. */
  kind: string;
  namespace?: string;
  name?: string;
  selector?: LabelSelector;
}

export interface Extras {
  /** The kinds that policies judge. Of these, only names and labels are kept. */
  kinds: readonly string[];
  params: readonly ParamSelection[];
}

export function extraOf(object: Manifest, { kinds, params }: Extras): KubeObject | undefined {
  const kind = groupKind(object);
  const own = params.filter((selection) => selection.kind === kind);
  if (kind === 'Secret' || !object.metadata?.name || (own.length === 0 && !kinds.includes(kind))) return undefined;
  const shell = reduceToMetadata(object, 'policies');
  const { name, namespace, labels } = shell.metadata;
  const isParam = own.some(
    (each) =>
      (each.name ?? name) === name &&
      (each.namespace ?? namespace) === namespace &&
      matchesSelector(each.selector, labels),
  );
  if (!isParam) return own.length > 0 && !kinds.includes(kind) ? undefined : shell;
  const { status, ...fields } = object;
  return { ...fields, metadata: shell.metadata, ...(status !== undefined && { [DROPPED]: ['status'] }) };
}

/** Whether reading the input again for these would keep any more of it. */
export function lacksExtras({ facts }: Cluster, { kinds, params }: Extras): boolean {
  return [...kinds, ...params.map(({ kind }) => kind)].some(
    (kind) =>
      facts.listed.includes(kind) && kind !== 'Namespace' && !isWorkloadKind(kind) && !POLICY_REDUCERS.has(kind),
  );
}
