import { type Cluster, objectsOf } from '../cluster/types';
import { KINDS } from '../k8s/kinds';
import type { KubeObject } from '../k8s/objects';
import type { Scc } from '../scc/types';
import { getOrAdd } from '../support/collections';
import { subjectKey } from './identity';
import { Roles } from './roles';
import type { Binding, People, PolicyKind, Role, Subject, Uses } from './types';

/** What one binding, or an SCC's own list, gives one subject. */
export interface Permit {
  subject: Subject;
  via: KubeObject;
  role?: Role;
  uses: Uses;
}

/** By `subjectKey`. */
export type Scope = Map<string, Permit[]>;

export interface Permits {
  /** The names of the policies that exist. */
  policies: ReadonlySet<string>;
  everywhere: Scope;
  byNamespace: ReadonlyMap<string, Scope>;
}

export function bindingsOf(cluster: Cluster): Binding[] {
  return [KINDS.clusterRoleBinding, KINDS.roleBinding].flatMap((kind) => objectsOf<Binding>(cluster, kind));
}

export function permitsOf(cluster: Cluster, kind: PolicyKind): Permits {
  const everywhere: Scope = new Map();
  const byNamespace = new Map<string, Scope>();
  const add = (scope: Scope, permit: Permit): void => {
    const key = subjectKey(permit.subject);
    if (key) getOrAdd(scope, key, () => []).push(permit);
  };

  for (const scc of kind === 'scc' ? objectsOf<Scc & People>(cluster, KINDS.scc) : []) {
    const uses = new Set([scc.metadata.name]);
    for (const name of scc.users ?? []) add(everywhere, { subject: { kind: 'User', name }, via: scc, uses });
    for (const name of scc.groups ?? []) add(everywhere, { subject: { kind: 'Group', name }, via: scc, uses });
    for (const name of scc.$people ?? []) add(everywhere, { subject: { kind: 'Person', name }, via: scc, uses });
  }

  const roles = new Roles(cluster, kind);
  for (const binding of bindingsOf(cluster)) {
    const role = roles.of(binding);
    const uses = role && roles.usesOf(role);
    if (!uses?.size) continue;
    const home = binding.kind === KINDS.roleBinding.kind ? (binding.metadata.namespace ?? '') : undefined;
    const scope = home === undefined ? everywhere : getOrAdd(byNamespace, home, () => new Map());
    for (const { kind, name, namespace } of binding.subjects ?? []) {
      const subject = kind === 'ServiceAccount' ? { kind, name, namespace: namespace || home } : { kind, name };
      add(scope, { subject, via: binding, role, uses });
    }
    for (const name of binding.$people ?? [])
      add(scope, { subject: { kind: 'Person', name }, via: binding, role, uses });
  }
  const policies = new Set(objectsOf(cluster, KINDS[kind]).map(({ metadata }) => metadata.name));
  return { policies, everywhere, byNamespace };
}
