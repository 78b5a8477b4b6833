import type { Admission, Chain } from '../admission/chain';
import { hasUnknownLabels } from '../cluster/evidence';
import { KNOWN_KINDS } from '../k8s/kinds';
import { CHART } from '../k8s/marks';
import { groupKind, type Manifest } from '../k8s/objects';
import type { PodSecurityConfiguration } from '../pss/configuration';
import { areEquivalent } from '../pss/evaluate';
import { levelLabel } from '../pss/labels';
import { describeStandard } from '../pss/levels';
import { standardInForce } from '../pss/stage';
import type { ChangeReport } from '../report/types';
import { capturesIn } from '../report/wording';
import { groupBy } from '../support/collections';
import { abridged } from '../support/text';
import { effectsOf, pairsOf } from './compare';
import type { Change } from './overlay';
import { type Freshness, isNamespaced, isTightening, manifestProblems, whyUnproven } from './problems';

export interface ChangeOptions {
  /** Where an object that names no namespace goes, as an Argo CD Application's destination says. */
  defaultNamespace?: string;
  /** The chart that emitted the manifests. By default, those that they name. */
  chart?: string;
  /** The cluster-wide Pod Security settings to come. */
  podSecurity?: PodSecurityConfiguration;
}

export function changeOf(
  manifests: readonly Manifest[],
  { defaultNamespace, chart, podSecurity }: ChangeOptions,
): Change {
  const placed = manifests.map((manifest) => {
    // The server ignores a namespace on a cluster-wide object.
    const isClusterWide = KNOWN_KINDS.get(groupKind(manifest))?.namespaced === false;
    const namespace = isClusterWide
      ? undefined
      : manifest.metadata.namespace || (isNamespaced(manifest) ? defaultNamespace : undefined);
    return namespace === manifest.metadata.namespace
      ? manifest
      : { ...manifest, metadata: { ...manifest.metadata, namespace } };
  });
  const charts =
    chart === undefined ? manifests.flatMap(({ metadata }) => metadata.annotations?.[CHART] || []) : [chart];
  return { manifests: placed, charts: new Set(charts), podSecurity };
}

/** Gathers what a change does, a namespace at a time. */
export class Review {
  private readonly report: Omit<ChangeReport, 'safe'>;
  private readonly unproven: { namespace: string; cause: string }[] = [];

  constructor(
    private readonly before: Chain,
    private readonly after: Chain,
    change: Change,
    private readonly freshness: Freshness,
  ) {
    const problems = manifestProblems(before.cluster, change.manifests);
    this.report = {
      newlyRejected: [],
      undecided: [],
      problems,
      alreadyRejected: [],
      newlyAdmitted: [],
      switches: [],
      levels: [],
      notes: [],
    };
  }

  /** `admissions` are all of the namespace's, under the change. */
  add(namespace: string, admissions: readonly Admission[]): void {
    const { before, after, report } = this;
    const from = standardInForce(before.cluster, before.namespace(namespace));
    const to = standardInForce(after.cluster, after.namespace(namespace));
    if (from.level !== to.level || !areEquivalent(from, to)) report.levels.push({ namespace, from, to });
    const cause = isTightening(from, to) && whyUnproven(before.cluster, namespace, this.freshness);
    if (cause) this.unproven.push({ namespace, cause: `cannot tighten to ${describeStandard(to)}: ${cause}` });
    const isLabelled = after.namespace(namespace).metadata.labels?.[levelLabel('enforce')] !== undefined;
    const hasArrivals = admissions.some(({ workload }) => workload.isProposed);
    if (hasArrivals && !isLabelled && hasUnknownLabels(before.cluster, namespace))
      this.unproven.push({ namespace, cause: 'cannot judge its workloads: the snapshot lacks its Namespace object' });

    const pairs = pairsOf(before.admitAll(namespace), admissions);
    const effects = effectsOf(namespace, pairs);
    for (const { switches } of after.mechanisms)
      for (const each of switches?.(namespace, pairs) ?? []) report.switches.push(each);
    for (const finding of effects.newlyRejected) report.newlyRejected.push(finding);
    for (const finding of effects.undecided) report.undecided.push(finding);
    for (const finding of effects.alreadyRejected) report.alreadyRejected.push(finding);
    for (const workload of effects.newlyAdmitted) report.newlyAdmitted.push(workload);
  }

  finish({ problems = [], notes = [] }: Partial<Pick<ChangeReport, 'problems' | 'notes'>>): ChangeReport {
    const [today, changed] = [this.before.cluster, this.after.cluster];
    const report = { ...this.report, problems: [...problems, ...this.report.problems], notes: [...notes] };
    for (const { blocks, ...concern } of this.after.mechanisms.flatMap(({ review }) => review?.(today, changed) ?? []))
      (blocks ? report.problems : report.notes).push(concern);
    const doubt = whyUnproven(today, undefined, this.freshness);
    const tightened = doubt ? this.after.mechanisms.flatMap((each) => each.tightened?.(today, changed) ?? []) : [];
    if (tightened.length > 0)
      report.problems.push({ subject: abridged(tightened, 3), message: `cannot tighten: ${doubt}` });
    for (const [message, group] of groupBy(this.unproven, ({ cause }) => cause)) {
      report.problems.push({
        subject: `Namespace ${abridged(
          group.map(({ namespace }) => namespace),
          5,
        )}`,
        message,
      });
    }
    const blockers = [report.newlyRejected, report.undecided, report.problems, capturesIn(report)];
    return { safe: blockers.every(({ length }) => length === 0), ...report };
  }
}
