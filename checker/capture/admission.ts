import { KINDS, type KindInfo, KUBEWARDEN_KINDS, keyOf } from '../k8s/kinds';
import { groupKind, groupOf, type KubeObject } from '../k8s/objects';
import { uniqueBy } from '../support/collections';
import type { AdmissionPolicy, AdmissionPolicyBinding } from '../vap/types';
import { type Discovery, servedAs, servedOf } from './discovery';
import { ADMISSION_KINDS, RBAC_KINDS } from './kinds';
import type { Lister } from './lister';
import { paramsQuery, pathOfPage, policyServerServices, type Query } from './queries';

/** The objects of these kinds name others to fetch. */
const REFERRING = new Set(
  [KINDS.admissionPolicy, KINDS.admissionPolicyBinding, KUBEWARDEN_KINDS.policyServer].map(keyOf),
);

/** Lists what admission reads. Gives the queries for the objects that those refer to. */
export async function listAdmission(lister: Lister, discovery: Discovery): Promise<Query[]> {
  const needsRbac = servedOf(discovery, [KINDS.scc, KINDS.psp]).length > 0;
  const lists = servedOf(discovery, [...ADMISSION_KINDS, ...(needsRbac ? RBAC_KINDS : [])]).map(async (kind) => {
    const key = keyOf(kind);
    return [key, await lister.list({ kind }, (item) => (REFERRING.has(key) ? [item] : []))] as const;
  });
  const objects = new Map(await Promise.all(lists));
  const all = <T extends KubeObject>(kind: KindInfo): T[] => (objects.get(keyOf(kind)) ?? []) as T[];

  const queries = policyServerServices(all(KUBEWARDEN_KINDS.policyServer));
  const policies = all<AdmissionPolicy>(KINDS.admissionPolicy);
  const paramKinds = new Map(policies.map(({ metadata, spec }) => [metadata.name, spec.paramKind]));
  for (const { spec } of all<AdmissionPolicyBinding>(KINDS.admissionPolicyBinding)) {
    const type = paramKinds.get(spec.policyName);
    if (!type || !spec.paramRef) continue;
    const kind = servedAs(discovery, groupKind(type), type.apiVersion.split('/').at(-1));
    const silence = discovery.silentGroups.get(groupOf(type.apiVersion));
    if (kind) queries.push(paramsQuery(kind, spec.paramRef));
    else if (silence) lister.unread.set(groupKind(type), silence);
  }
  return uniqueBy(queries, (query) => pathOfPage(query));
}
