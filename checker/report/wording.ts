// What every format says the same way.
import { groupBy, sortedBy, unique } from '../support/collections';
import { counted } from '../support/text';
import type {
  ChangeReport,
  Finding,
  NamespaceReport,
  Report,
  SnapshotSummary,
  StandardReport,
  ViolationReport,
} from './types';

export function describeSnapshot({ kubeVersion, capturedAt, ageDays }: SnapshotSummary): string {
  const age =
    capturedAt === null
      ? 'a dump, of unknown age'
      : `captured ${capturedAt.slice(0, 10)}, ${counted(ageDays ?? 0, 'day')} old`;
  return `Kubernetes ${kubeVersion ?? 'version not given'}; ${age}`;
}

export function describeSummary({ summary, namespaces }: Report): string {
  const counts = Object.entries(summary)
    .filter(([, count]) => count > 0)
    .map(([status, count]) => `${count} ${status}`);
  return `${counted(namespaces.length, 'namespace')}${counts.length > 0 ? ': ' : ''}${counts.join(', ')}`;
}

export function describeLevel({ level, version }: StandardReport): string {
  return level === 'privileged' ? level : `${level}:${version}`;
}

export function workloadsIn(findings: readonly Pick<Finding, 'namespace' | 'kind' | 'name'>[]): number {
  return unique(findings.map(({ namespace, kind, name }) => `${namespace}/${kind}/${name}`)).length;
}

export function describeChange({ safe, newlyRejected, undecided, problems }: ChangeReport): string {
  if (safe) return 'The change rejects no workload that is admitted today.';
  const causes = [
    newlyRejected.length > 0 && `it would reject ${counted(workloadsIn(newlyRejected), 'workload')}`,
    undecided.length > 0 && `its effect on ${counted(workloadsIn(undecided), 'workload')} is unknown`,
    problems.length > 0 && `it has ${counted(problems.length, 'problem')}`,
  ];
  return `The change is not safe: ${causes.filter(Boolean).join(', and ')}.`;
}

/** `container "app": securityContext.privileged is true`. */
export function describeViolation({ container, field, value, origin, injected }: ViolationReport): string {
  const owner = container === undefined ? '' : `${injected ? 'injected ' : ''}container "${container}": `;
  const path = container === undefined ? field : field.replace(/^spec\.\w+\[\d+\]\./, '');
  const state =
    value === undefined
      ? path.endsWith('.drop')
        ? 'lacks "ALL"'
        : 'is not set'
      : `${path.endsWith('.add') ? 'has' : 'is'} ${JSON.stringify(value)}`;
  return `${owner}${path} ${state}${origin === 'pod' && !injected ? ' (in a running pod)' : ''}`;
}

export function reasonsOf(violations: readonly ViolationReport[]): string[] {
  return unique(
    violations.map(({ reason, injected, container }) =>
      injected ? `${reason} (injected container "${container}")` : reason,
    ),
  );
}

/** Enforced below its target, because some workloads fail that. */
export function isHeldBack({ status, workloads }: NamespaceReport): boolean {
  return status === 'enforced' && workloads.length > 0;
}

/** The causes, by how many namespaces each keeps from its target. */
export function rankedCauses(namespaces: readonly NamespaceReport[]): { reason: string; namespaces: number }[] {
  const reasons = namespaces
    .filter(({ status }) => status !== 'exempt')
    .flatMap(({ workloads }) => unique(workloads.flatMap(({ violations }) => violations.map(({ reason }) => reason))));
  const counts = Array.from(
    groupBy(reasons, (reason) => reason),
    ([reason, all]) => ({ reason, namespaces: all.length }),
  );
  return sortedBy(counts, ({ reason }) => reason).sort((a, b) => b.namespaces - a.namespaces);
}
