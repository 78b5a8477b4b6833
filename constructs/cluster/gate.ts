import { ApiObject } from 'cdk8s';
import { Chain } from '../../checker/admission/chain';
import { POLICY_REDUCERS } from '../../checker/allow-list/policies';
import { checkManifest } from '../../checker/change/manifests';
import { overlay, prunedBy } from '../../checker/change/overlay';
import { changeOf } from '../../checker/change/review';
import { whyUnserved } from '../../checker/cluster/served';
import { type Cluster, objectsOf } from '../../checker/cluster/types';
import { yamlText } from '../../checker/input/yaml-text';
import { isNeverPruned, MAX_MANIFEST_BYTES } from '../../checker/k8s/argocd';
import { KINDS } from '../../checker/k8s/kinds';
import { CHART, GUARD } from '../../checker/k8s/marks';
import { groupKind, identityOf, type KubeObject, type Manifest } from '../../checker/k8s/objects';
import type { PodSecurityConfiguration } from '../../checker/pss/configuration';
import { versionOn } from '../../checker/pss/levels';
import { buildReport } from '../../checker/report/build';
import type { ChangeReport, Problem, Report } from '../../checker/report/types';
import { clusterFactsIn } from '../../checker/snapshot/cluster-facts';
import { sortedBy } from '../../checker/support/collections';
import { describePath, FieldError } from '../../checker/support/errors';
import type { AdmissionPolicy } from '../../checker/vap/types';
import { NamespaceSecurity } from '../namespace/namespace-security';
import { prerequisitesOf } from '../optional';
import { misuse } from '../policy/misuse';
import type { ClusterSecurity } from './cluster-security';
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
    const chain = new Chain(this.withOthers(declared));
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

function sizeNotes(text: string): Problem[] {
  const bytes = Buffer.byteLength(text);
  if (bytes <= MAX_MANIFEST_BYTES) return [];
  const fix = 'Split the chart, or raise reposerver.max.combined.directory.manifests.size';
  return [
    {
      subject: 'Argo CD',
      message: `it will not read these ${(bytes / 1e6).toFixed(1)} MB, as its default limit is 10. ${fix}`,
    },
  ];
}

const isNamespace = ({ manifest }: Declared): boolean => groupKind(manifest) === 'Namespace';

function othersOf(declared: readonly Declared[]): Manifest[] {
  return declared.filter((each) => !isNamespace(each)).map(({ manifest }) => manifest);
}

function checked(object: ApiObject): Manifest {
  const manifest: Manifest = object.toJson();
  try {
    if ('items' in manifest && manifest.kind.endsWith('List'))
      throw new FieldError('is a list. Add its items to the chart one by one');
    checkManifest(manifest);
    return manifest;
  } catch (error) {
    throw error instanceof FieldError
      ? misuse(object, `${describePath(error.path) || manifest.kind} ${error.message}`)
      : error;
  }
}

/** What admits workloads comes first, so that `kubectl apply` works too. Argo CD goes by sync waves. */
function applyOrder(manifest: Manifest): string {
  const kind = groupKind(manifest);
  const isEarly = POLICY_REDUCERS.has(kind) || kind === 'CustomResourceDefinition.apiextensions.k8s.io';
  const rank = manifest.metadata.annotations?.[GUARD] ? 0 : kind === 'Namespace' ? 1 : isEarly ? 2 : 3;
  return `${rank}${identityOf(manifest).replaceAll('/', ' ')}`;
}

/** Only what bears on admission is marked, as only that is needed to foresee a prune. */
function marked(manifest: Manifest, chart: string, paramKinds: readonly string[]): Manifest {
  const kind = groupKind(manifest);
  const isPrunable =
    (POLICY_REDUCERS.has(kind) || paramKinds.includes(kind)) && !isNeverPruned(manifest.metadata.annotations);
  if (kind !== 'Namespace' && !isPrunable && !clusterFactsIn(manifest)) return manifest;
  return {
    ...manifest,
    metadata: { ...manifest.metadata, annotations: { ...manifest.metadata.annotations, [CHART]: chart } },
  };
}

/** The checker knows an object without a name by its `generateName`. The server must not. */
function withoutStandInName(manifest: Manifest): Manifest {
  const { name, ...metadata } = manifest.metadata;
  return name === metadata.generateName ? ({ ...manifest, metadata } as Manifest) : manifest;
}
