// Workloads that a change moves from one SCC or PSP to another, or to other defaults.
import type { Step } from '../admission/chain';
import { byOwner } from '../admission/findings';
import type { Pair } from '../change/compare';
import { type Pod, serviceAccountOf } from '../k8s/pod';
import { accountIdentity } from '../rbac';
import type { Switch } from '../report/types';
import { uniqueBy } from '../support/collections';
import { changedFields } from './fields';
import type { Scheme } from './scheme';

export function switchesIn(scheme: Scheme, namespace: string, pairs: readonly Pair[]): Switch[] {
  const moved = pairs.flatMap((pair) => {
    const move = moveOf(scheme, namespace, pair);
    return move ? [{ move, admission: pair.now }] : [];
  });
  return byOwner(moved, ({ admission }) => admission).flatMap(([owner, group]) =>
    uniqueBy(group, ({ move }) => `${move.from} ${move.to} ${move.accepted}`).map(({ move }) => ({
      namespace,
      ...owner,
      stage: scheme.id,
      ...move,
    })),
  );
}

function moveOf(
  scheme: Scheme,
  namespace: string,
  { before, now }: Pair,
): Pick<Switch, 'from' | 'to' | 'changes' | 'accepted'> | undefined {
  const [old, next] = [before, now].map((each) => each?.steps.find(({ stage, pod }) => stage === scheme.id && pod));
  if (!old?.pod || !next?.pod || before?.verdict === 'denied') return undefined;
  const [from, to] = [old.policy, next.policy] as [string, string];
  const isEdited = before?.variant.text !== now.variant.text;
  if (from === to && isEdited) return undefined;
  const changes = changedFields(old.pod, next.pod);
  if (from === to && changes.length === 0) return undefined;

  const isGrantee = (step: Step, policy: string): boolean => isGranteeOf(step, policy, namespace);
  const isMeant = isEdited || from === to || isGrantee(next, to) || (isGrantee(old, from) && !isGrantee(next, from));
  // An SCC also decides how the node confines a pod, so even a switch that changes no field is not harmless.
  return { from, to, changes, accepted: isMeant || (scheme.id === 'psp' && changes.length === 0) };
}

/** Whether a grant names both this policy and the pod's own service account, or those of its namespace. */
function isGranteeOf({ choice, pod }: Step, policy: string, namespace: string): boolean {
  const account = serviceAccountOf((pod as Pod).spec);
  const names = [accountIdentity(namespace, account).user, `system:serviceaccounts:${namespace}`];
  return (choice?.grants() ?? []).some(({ policy: granted, isWildcard, subject, via }) => {
    if (granted !== policy || isWildcard) return false;
    if (subject.kind === 'ServiceAccount')
      return subject.name === account && (subject.namespace ?? via.namespace) === namespace;
    // A RoleBinding to a wider group still reaches only this namespace.
    return names.includes(subject.name) || via.namespace === namespace;
  });
}
