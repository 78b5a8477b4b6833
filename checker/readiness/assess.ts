import type { Admission, Chain } from '../admission/chain';
import type { Target } from '../admission/stage';
import { gapsOf } from '../cluster/evidence';
import type { Cluster } from '../cluster/types';
import { isSystemNamespace, type Namespace } from '../k8s/namespace';
import { levelLabel, strictestLabelled } from '../pss/labels';
import { isStricter, type Level, type Standard, versionOn } from '../pss/levels';
import { isExempt, podSecurityAdmission, standardInForce } from '../pss/stage';
import { byOwner, findingsOf, fullestMessage, mergedViolations, remarksOn } from '../report/findings';
import type { NamespaceReport, Status, WorkloadReport } from '../report/types';
import { unique } from '../support/collections';
import { Verdicts } from './verdicts';

export function targetOf({ cluster, mechanisms }: Chain, namespace: Namespace): Target {
  const [chosen] = mechanisms.flatMap((mechanism) => mechanism.targetOf?.(cluster, namespace) ?? []);
  if (chosen) return chosen;
  const { level, version } = strictestLabelled(namespace.metadata.labels ?? {}, cluster.settings.defaults) ?? {
    level: 'restricted',
    version: 'latest',
  };
  return { level, version: versionOn(cluster.server, version) };
}

/** Why the workloads that we see in a namespace do not show what it is ready for. */
export function missingEvidence(cluster: Cluster, name: string): string[] {
  const gaps = gapsOf(cluster, name);
  return gaps.length > 0 || cluster.workloads.has(name) ? gaps : ['it has no workloads in the snapshot'];
}

/** `admissions` are all of the namespace's. */
export function assess(chain: Chain, name: string, admissions: readonly Admission[]): NamespaceReport {
  const { cluster } = chain;
  const namespace = chain.namespace(name);
  const { unknown: targetDoubt, ...target } = targetOf(chain, namespace);
  const enforced = standardInForce(cluster, namespace);
  const isLabelled = namespace.metadata.labels?.[levelLabel('enforce')] !== undefined;
  const verdicts = new Verdicts(cluster, admissions);
  const required = isLabelled || targetDoubt ? [enforced] : [enforced, target];

  const gaps = missingEvidence(cluster, name);
  const doubts = required.flatMap((standard) => verdicts.doubtsAt(standard));
  // Where the target is in doubt, the one given is the strictest that it can be.
  if (targetDoubt && !isLabelled && verdicts.at(target) !== 'allowed') doubts.push(targetDoubt);
  const violates = required.some((standard) => verdicts.at(standard) === 'denied');
  const passing = verdicts.strictestPassing(target.version);
  const owners = byOwner(admissions, (admission) => admission);
  const remarks = admissions.flatMap(remarksOn).filter(({ step }) => step.stage !== podSecurityAdmission.id);

  let status: Status = isLabelled ? 'enforced' : 'ready';
  if (gaps.length > 0 || doubts.length > 0) status = 'unknown';
  if (violates) status = 'violating';
  if (isExempt(cluster, name)) status = 'exempt';

  return {
    name,
    status,
    system: isSystemNamespace(name),
    target,
    enforced,
    // More workloads could only lower the level.
    strictestPassing: gaps.length === 0 || passing === 'privileged' ? passing : null,
    workloadCount: owners.length,
    workloads: owners.flatMap(([owner, group]) =>
      shortfallOf(
        owner,
        group,
        verdicts,
        isStricter(enforced.level, target.level) ? [enforced, target] : [target, enforced],
      ),
    ),
    findings: findingsOf(name, remarks),
    unknowns: [...gaps, ...unique(doubts)],
    ...Object.assign({}, ...chain.mechanisms.map(({ describeNamespace }) => describeNamespace?.(cluster, namespace))),
  };
}

function shortfallOf(
  owner: { kind: string; name: string },
  admissions: Admission[],
  verdicts: Verdicts,
  standards: Standard[],
): WorkloadReport[] {
  for (const standard of standards) {
    const faults = admissions
      .map((admission) => ({ variant: admission.variant, ...verdicts.of(admission, standard) }))
      .filter(({ verdict }) => verdict === 'denied');
    if (faults.length === 0) continue;
    const baseline: Standard = { level: 'baseline', version: standard.version };
    const passes: Level = admissions.some((admission) => verdicts.of(admission, baseline).verdict === 'denied')
      ? 'privileged'
      : 'baseline';
    return [{ ...owner, standard, message: fullestMessage(faults), passes, violations: mergedViolations(faults) }];
  }
  return [];
}
