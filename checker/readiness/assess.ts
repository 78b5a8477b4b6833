import type { Admission, Chain } from '../admission/chain';
import { byOwner, distinct, findingsOf, remarksOn } from '../admission/findings';
import type { Judgement, Target } from '../admission/stage';
import { gapsOf } from '../cluster/evidence';
import type { Cluster } from '../cluster/types';
import { meeting, narrowestExceptions } from '../exceptions/needs';
import { BEYOND_EXCEPTIONS, recordOf, UNSEEN_GUARD } from '../exceptions/record';
import { isSystemNamespace, type Namespace } from '../k8s/namespace';
import { levelLabel, strictestLabelled } from '../pss/labels';
import { isStricter, versionOn } from '../pss/levels';
import { isExempt, podSecurityAdmission, standardInForce } from '../pss/stage';
import type { NamespaceReport, Status } from '../report/types';
import { unique } from '../support/collections';
import { shortfallOf } from './shortfall';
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
export function assess(
  chain: Chain,
  name: string,
  admissions: readonly Admission[],
  judgements: readonly Judgement[] = [],
  now = new Date(),
): NamespaceReport {
  const { cluster } = chain;
  const namespace = chain.namespace(name);
  const { unknown: targetDoubt, ...target } = targetOf(chain, namespace);
  const enforced = standardInForce(cluster, namespace);
  const isLabelled = namespace.metadata.labels?.[levelLabel('enforce')] !== undefined;
  const verdicts = new Verdicts(cluster, admissions, enforced);
  const required = isLabelled || targetDoubt ? [enforced] : [enforced, target];

  const gaps = missingEvidence(cluster, name);
  const doubts = required.flatMap((standard) => verdicts.doubtsAt(standard));
  // Where the target is in doubt, the one given is the strictest that it can be.
  if (targetDoubt && !isLabelled && verdicts.at(target) !== 'allowed') doubts.push(targetDoubt);
  const violates = required.some((standard) => verdicts.at(standard) === 'denied');
  const passing = verdicts.strictestPassing(target.version);
  const owners = byOwner(admissions, (admission) => admission);
  const remarks = admissions.flatMap(remarksOn).filter(({ step }) => step.stage !== podSecurityAdmission.id);

  const record = recordOf(namespace);
  const exceptions =
    record &&
    (require('../exceptions/standing') as typeof import('../exceptions/standing')).describeExceptions(
      chain,
      name,
      record,
      admissions,
      now,
    );
  if (exceptions?.isEnforced === null) doubts.push(UNSEEN_GUARD);
  const standards = isStricter(enforced.level, target.level) ? [enforced, target] : [target, enforced];
  const isMet = record?.exceptions.map(meeting) ?? [];
  const shortfalls = owners.flatMap(([owner, group]) => shortfallOf(owner, group, verdicts, standards, isMet) ?? []);
  const breaksGuard =
    exceptions &&
    (exceptions.isEnforced === false || remarks.some(({ message }) => message.includes(BEYOND_EXCEPTIONS)));

  let status: Status = isLabelled ? 'enforced' : 'ready';
  if (gaps.length > 0 || doubts.length > 0) status = 'unknown';
  if (violates || breaksGuard) status = 'violating';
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
    workloads: shortfalls.map(({ report }) => report),
    suggestedExceptions: narrowestExceptions(shortfalls.flatMap(({ unmet }) => unmet)),
    exceptions,
    findings: distinct([...findingsOf(name, remarks), ...judgements.map(({ finding }) => finding)]),
    unknowns: [...gaps, ...unique(doubts)],
    ...Object.assign({}, ...chain.mechanisms.map(({ describeNamespace }) => describeNamespace?.(cluster, namespace))),
  };
}
