import type { Admission, Chain } from '../admission/chain';
import type { Judgement } from '../admission/stage';
import { hasUnknownLabels } from '../cluster/evidence';
import { exceptionProblems, holdingOf, narrowsExceptions } from '../exceptions/review';
import { KNOWN_KINDS } from '../k8s/kinds';
import { CHART } from '../k8s/marks';
import { groupKind, type Manifest } from '../k8s/objects';
import type { PodSecurityConfiguration } from '../pss/configuration';
import { areEquivalent } from '../pss/evaluate';
import { levelLabel } from '../pss/labels';
import { describeStandard } from '../pss/levels';
import { standardInForce } from '../pss/stage';
import { distinct } from '../report/findings';
import type { ChangeReport, Finding, Problem } from '../report/types';
import { capturesIn, workloadsIn } from '../report/wording';
import { groupBy } from '../support/collections';
import { abridged, counted } from '../support/text';
import { type Effects, effectsOf, objectEffects, pairsOf } from './compare';
import type { Change } from './overlay';
import { type Freshness, isNamespaced, isTightening, manifestProblems, whyUnproven } from './problems';

export interface ChangeOptions {
  /** Where an object that names no namespace goes, as an Argo CD Application's destination says. */
  defaultNamespace?: string;
  /** The chart that emitted the manifests. By default, those that they name. */
  chart?: string;
  /** The cluster-wide Pod Security settings to come. */
  podSecurity?: PodSecurityConfiguration;
  upgradeTo?: number;
}

export function changeOf(
  manifests: readonly Manifest[],
  { defaultNamespace, chart, podSecurity, upgradeTo }: ChangeOptions,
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
  return { manifests: placed, charts: new Set(charts), podSecurity, upgradeTo };
}

/** What the caller itself has found in a change, or knows of it. */
export interface Findings {
  problems?: Problem[];
  notes?: Problem[];
  /** The admission policies or bindings whose unknown verdicts do not stop the change. */
  acceptUnknown?: readonly string[];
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
  add(namespace: string, admissions: readonly Admission[], judgements: readonly Judgement[]): void {
    const { before, after, report } = this;
    const from = standardInForce(before.cluster, before.namespace(namespace));
    const to = standardInForce(after.cluster, after.namespace(namespace));
    if (from.level !== to.level || !areEquivalent(from, to)) report.levels.push({ namespace, from, to });
    const [was, is] = [holdingOf(before, namespace), holdingOf(after, namespace)];
    const tightens = isTightening(was.standard, is.standard) || narrowsExceptions(was, is);
    const cause = tightens && whyUnproven(before.cluster, namespace, this.freshness);
    if (cause) this.unproven.push({ namespace, cause: `cannot tighten to ${describeStandard(is.standard)}: ${cause}` });
    for (const message of exceptionProblems(
      was,
      is,
      after.namespace(namespace).$applied !== undefined,
      this.freshness.now,
    ))
      this.unproven.push({ namespace, cause: message });
    const isLabelled = after.namespace(namespace).metadata.labels?.[levelLabel('enforce')] !== undefined;
    const hasArrivals = admissions.some(({ workload }) => workload.isProposed);
    if (hasArrivals && !isLabelled && hasUnknownLabels(before.cluster, namespace))
      this.unproven.push({ namespace, cause: 'cannot judge its workloads: the snapshot lacks its Namespace object' });

    const pairs = pairsOf(before.admitAll(namespace, admissions), admissions);
    const effects = effectsOf(namespace, pairs);
    for (const { switches } of after.mechanisms)
      for (const each of switches?.(namespace, pairs) ?? []) report.switches.push(each);
    for (const workload of effects.newlyAdmitted) report.newlyAdmitted.push(workload);
    this.record(effects, objectEffects(before.judgeObjects(namespace), judgements));
  }

  addClusterWide(judgements: readonly Judgement[]): void {
    this.record(objectEffects(this.before.judgeObjects(), judgements));
  }

  private record(...effects: Omit<Effects, 'newlyAdmitted'>[]): void {
    for (const list of ['newlyRejected', 'undecided', 'alreadyRejected'] as const)
      for (const finding of distinct(effects.flatMap((each) => each[list]))) this.report[list].push(finding);
  }

  finish({ problems = [], notes = [], acceptUnknown = [] }: Findings): ChangeReport {
    const [today, changed] = [this.before.cluster, this.after.cluster];
    const report = { ...this.report, problems: [...problems, ...this.report.problems], notes: [...notes] };
    for (const { blocks, ...concern } of this.after.mechanisms.flatMap(({ review }) => review?.(today, changed) ?? []))
      (blocks ? report.problems : report.notes).push(concern);
    const isAccepted = ({ policy = '', binding = '' }: Finding): boolean =>
      acceptUnknown.includes(policy) || acceptUnknown.includes(binding);
    for (const [policy, group] of groupBy(report.undecided.filter(isAccepted), (finding) => finding.policy ?? ''))
      report.notes.push({
        subject: policy,
        message: `its effect on ${counted(workloadsIn(group), 'object')} is unknown, and that is accepted`,
      });
    report.undecided = report.undecided.filter((finding) => !isAccepted(finding));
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
