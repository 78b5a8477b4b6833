// What is kept of each object of a dump. This runs on both threads, so an entry is plain data.

import { reduceToMetadata } from '../allow-list/controller';
import { reduceService } from '../allow-list/kubewarden';
import { reduceNamespace } from '../allow-list/namespace';
import { POLICY_REDUCERS } from '../allow-list/policies';
import type { Depth } from '../allow-list/shape';
import type { Facts } from '../cluster/types';
import type { Piece } from '../input/format';
import { type Context, itemTypeOf, visitObjects } from '../input/objects';
import { KNOWN_KINDS, keyOf, ROLLOUT } from '../k8s/kinds';
import { refuseMisspeltKind } from '../k8s/misspelt';
import { groupKind, groupOf, isRecord, type KubeObject, type Manifest, valueAt } from '../k8s/objects';
import { serverOfService } from '../kubewarden/service-labels';
import { describePath, FieldError } from '../support/errors';
import { workloadOf } from '../workloads/from-object';
import type { Member } from '../workloads/join';
import type { Workload } from '../workloads/types';
import { clusterFactsIn } from './cluster-facts';
import { type Extras, extraOf } from './extras';

export interface Revision {
  uid?: string;
  resourceVersion?: string;
}

export type Entry =
  | ({ type: 'workload'; expectsPods: boolean } & Member)
  | { type: 'object'; object: KubeObject; revision: Revision }
  /** An object of a kind that admission does not read. It may still own a workload. */
  | { type: 'other'; kind: string; object?: KubeObject }
  | { type: 'list'; kind: string; continues: boolean }
  | { type: 'facts'; facts: Partial<Facts> };

export interface EntryOptions {
  depth: Exclude<Depth, 'whole'>;
  extras?: Extras;
}

export function entryConverter(options: EntryOptions): (piece: Piece, context: Context) => Entry[] {
  return (piece, context) => {
    const entries: Entry[] = [];
    visitObjects(piece, context, (object) => entries.push(entryOf(object, options)));
    return entries;
  };
}

export function entryOf(object: Manifest, { depth, extras }: EntryOptions): Entry {
  const facts = clusterFactsIn(object);
  if (facts) return { type: 'facts', facts };
  if ('items' in object && object.kind.endsWith('List')) {
    const continues = Boolean(valueAt(object, ['metadata', 'continue']));
    return { type: 'list', kind: groupKind(itemTypeOf(object) ?? object), continues };
  }
  const kind = groupKind(object);
  if (KNOWN_KINDS.has(kind)) requireIdentity(object, KNOWN_KINDS.get(kind)?.namespaced);
  else refuseMisspeltKind(object);

  let workload: Workload | undefined;
  try {
    workload = workloadOf(object, depth);
  } catch (error) {
    // The server stores a custom resource of any shape, and one such must not stop a capture.
    const isOdd = error instanceof FieldError && !KNOWN_KINDS.has(kind) && kind !== keyOf(ROLLOUT) && !object.$pods;
    if (!isOdd) throw error;
    requireIdentity(object, false);
    const { name, namespace } = object.metadata;
    const cause = `${object.kind} ${name} cannot be judged: ${describePath(error.path)} ${error.message}`;
    return namespace ? { type: 'facts', facts: { gaps: [{ namespace, cause }] } } : { type: 'other', kind };
  }
  if (workload) {
    requireIdentity(object, false);
    // A cluster-wide resource with a template says nothing of where its pods go. Its pods and controllers do.
    if (!object.metadata.namespace) return { type: 'other', kind };
    const { creationTimestamp: created, deletionTimestamp } = object.metadata;
    return {
      type: 'workload',
      workload,
      created,
      terminating: Boolean(deletionTimestamp),
      expectsPods: expectsPods(object),
    };
  }
  const isPolicyServer = kind === 'Service' && serverOfService(object) !== undefined;
  const reduce = kind === 'Namespace' ? reduceNamespace : isPolicyServer ? reduceService : POLICY_REDUCERS.get(kind);
  if (reduce) {
    requireIdentity(object, false);
    const { uid, resourceVersion } = object.metadata;
    return { type: 'object', object: reduce(object, depth), revision: { uid, resourceVersion } };
  }
  const extra = extras && extraOf(object, extras);
  if (extra)
    return {
      type: 'object',
      object: extra,
      revision: { uid: object.metadata.uid, resourceVersion: object.metadata.resourceVersion },
    };
  const mayLink = groupOf(object.apiVersion).includes('.') && object.metadata?.ownerReferences;
  return { type: 'other', kind, object: mayLink ? reduceToMetadata(object, 'security') : undefined };
}

export function requireIdentity({ metadata }: Manifest, namespaced: boolean | undefined): void {
  if (!isRecord(metadata)) throw new FieldError('is missing, or is not an object', ['metadata']);
  if (!metadata.name && metadata.generateName) metadata.name = metadata.generateName;
  if (!metadata.name) throw new FieldError('is missing', ['metadata', 'name']);
  if (namespaced && !metadata.namespace) {
    throw new FieldError('is missing, so this is not from a cluster. To check a manifest, use --manifests', [
      'metadata',
      'namespace',
    ]);
  }
}

function expectsPods({ status }: Manifest): boolean {
  return isRecord(status) && Number(status.replicas ?? status.currentNumberScheduled) > 0;
}
