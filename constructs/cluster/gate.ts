import { ApiObject } from 'cdk8s';
import { Chain } from '../../checker/admission/chain';
import { mechanismsOf } from '../../checker/admission/mechanisms';
import { changeOf } from '../../checker/change/change';
import { overlay, prunedBy } from '../../checker/change/overlay';
import { whyUnserved } from '../../checker/cluster/served';
import { type Cluster, objectsOf } from '../../checker/cluster/types';
import { yamlText } from '../../checker/input/yaml-text';
import { KINDS } from '../../checker/k8s/kinds';
import { groupKind, type KubeObject, type Manifest } from '../../checker/k8s/objects';
import type { PodSecurityConfiguration } from '../../checker/pss/configuration';
import { versionOn } from '../../checker/pss/levels';
import { buildReport } from '../../checker/report/build';
import type { ChangeReport, Problem, Report } from '../../checker/report/types';
import { sortedBy } from '../../checker/support/collections';
import type { AdmissionPolicy } from '../../checker/vap/types';
import { NamespaceSecurity } from '../namespace/namespace-security';
import { prerequisitesOf } from '../optional';
import type { ClusterSecurity } from './cluster-security';
import { applyOrder, checked, marked, sizeNotes, withoutStandInName } from './manifests';
import { type Declared, namespaceManifests, type Remarks } from './namespaces';

export interface Outcome {
  manifests: Manifest[];
  /** The manifests as their file holds them. */
  text: string;
  /** What the chart emitted before and emits no longer. */
  pruned: KubeObject[];
  report: Report & { change: ChangeReport };
  /** Whether the report has been printed and written. */
  isPublished?: boolean;
}

/** `changed` gives the cluster with the chart's objects so far, other than its namespaces. */
type Preparation = (changed: () => Cluster) => Problem[];

/** Renders one chart and checks it against its snapshot. */
export class Gate {
  /** The cluster-wide settings to judge the change under, in place of the snapshot's. */
  podSecurity?: PodSecurityConfiguration;
  /** The Argo CD Application that a construct made for this chart. */
  application?: string;
  private readonly preparations: Preparation[] = [];
  private last?: { key: string; outcome: Outcome };

  constructor(private readonly chart: ClusterSecurity) {}

  /** For a construct that adds objects once the whole chart is known. `prepare` may run again, and gives notes. */
  prepareWith(prepare: Preparation): void {
    this.preparations.push(prepare);
  }

  /** Checks again only if the chart has changed. */
  outcome(): Outcome {
    let changed: Cluster | undefined;
    const changedCluster = (): Cluster => {
      changed ??= this.withOthers(this.declared());
      return changed;
    };
    const notes = this.preparations.flatMap((prepare) => prepare(changedCluster));
    const declared = this.declared();
    const key = JSON.stringify([declared, this.chart.adoptions, this.podSecurity, this.application]);
    if (this.last?.key !== key) this.last = { key, outcome: this.check(declared, notes) };
    this.chart.close();
    return this.last.outcome;
  }

  private declared(): Declared[] {
    return this.chart.node
      .findAll()
      .filter(ApiObject.isApiObject)
      .filter(
        (object) => !prerequisitesOf(object as ApiObject).some((needed) => whyUnserved(this.chart.cluster, needed)),
      )
      .map((object) => {
        const { scope } = object.node;
        const isStated = scope instanceof NamespaceSecurity && scope.resource === object;
        return { manifest: checked(object as ApiObject), props: isStated ? scope.props : undefined };
      });
  }

  private withOthers(declared: Declared[]): Cluster {
    return overlay(this.chart.cluster, changeOf(othersOf(declared), { chart: this.chart.node.id }));
  }

  private check(declared: Declared[], notes: Problem[]): Outcome {
    const { cluster, props, adoptions, labels } = this.chart;
    const chart = this.chart.node.id;

    const remarks: Remarks = { problems: [], notes };
    const setting = {
      chart,
      application: this.application ?? props.application,
      version: versionOn(cluster.server, 'latest'),
      stage: props.stage ?? 'enforce',
      labels,
    };
    const others = this.withOthers(declared);
    // Admission policies have no say in a namespace's level.
    const chain = new Chain(
      others,
      mechanismsOf(others).filter(({ judgeObjects }) => !judgeObjects),
    );
    const namespaces = namespaceManifests(chain, declared.filter(isNamespace), adoptions, setting, remarks);

    const paramKinds = objectsOf<AdmissionPolicy>(chain.cluster, KINDS.admissionPolicy).flatMap(({ spec }) =>
      spec.paramKind ? [groupKind(spec.paramKind)] : [],
    );
    const all = sortedBy([...namespaces, ...othersOf(declared)], applyOrder).map((each) =>
      marked(each, chart, paramKinds),
    );
    const change = changeOf(all, { chart, podSecurity: this.podSecurity });
    const manifests = change.manifests.map(withoutStandInName);
    const text = yamlText(manifests);
    remarks.notes.push(...sizeNotes(text));
    const report = buildReport(this.chart.inputs.clusterFor(change), {
      change,
      maxAgeDays: props.maxSnapshotAgeDays,
      acceptUnknown: props.acceptUnknown,
      ...remarks,
    });
    return {
      manifests,
      text,
      pruned: prunedBy(cluster, change),
      report: { ...report, cluster: chart } as Outcome['report'],
    };
  }
}

const isNamespace = ({ manifest }: Declared): boolean => groupKind(manifest) === 'Namespace';

function othersOf(declared: readonly Declared[]): Manifest[] {
  return declared.filter((each) => !isNamespace(each)).map(({ manifest }) => manifest);
}
