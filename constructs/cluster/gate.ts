import { ApiObject } from 'cdk8s';
import { Chain } from '../../checker/admission/chain';
import { POLICY_REDUCERS } from '../../checker/allow-list/policies';
import { checkManifest } from '../../checker/change/manifests';
import { overlay } from '../../checker/change/overlay';
import { changeOf } from '../../checker/change/review';
import { whyUnserved } from '../../checker/cluster/served';
import { CHART } from '../../checker/k8s/marks';
import { groupKind, identityOf, type Manifest } from '../../checker/k8s/objects';
import { formatKubeVersion } from '../../checker/k8s/version';
import type { PodSecurityConfiguration } from '../../checker/pss/configuration';
import { buildReport } from '../../checker/report/build';
import type { ChangeReport, Problem, Report } from '../../checker/report/types';
import { clusterFactsIn } from '../../checker/snapshot/cluster-facts';
import { sortedBy } from '../../checker/support/collections';
import { describePath, FieldError } from '../../checker/support/errors';
import { NamespaceSecurity } from '../namespace/namespace-security';
import { prerequisitesOf } from '../optional';
import { misuse } from '../policy/misuse';
import type { ClusterSecurity } from './cluster-security';
import { type Declared, namespaceManifests, type Remarks } from './namespaces';

export interface Outcome {
  manifests: Manifest[];
  report: Report & { change: ChangeReport };
  /** Whether the report has been printed and written. */
  isPublished?: boolean;
}

/** Renders one chart and checks it against its snapshot. */
export class Gate {
  /** The cluster-wide settings to judge the change under, in place of the snapshot's. */
  podSecurity?: PodSecurityConfiguration;
  private readonly preparations: (() => Problem[])[] = [];
  private last?: { key: string; outcome: Outcome };

  constructor(private readonly chart: ClusterSecurity) {}

  /** For a construct that adds objects once the whole chart is known. `prepare` may run again, and gives notes. */
  prepareWith(prepare: () => Problem[]): void {
    this.preparations.push(prepare);
  }

  /** Checks again only if the chart has changed. */
  outcome(): Outcome {
    const notes = this.preparations.flatMap((prepare) => prepare());
    const declared = this.declared();
    const key = JSON.stringify([declared, this.chart.adoptions, this.podSecurity]);
    if (this.last?.key !== key) this.last = { key, outcome: this.check(declared, notes) };
    return this.last.outcome;
  }

  private declared(): Declared[] {
    const { cluster } = this.chart;
    return this.chart.node
      .findAll()
      .filter(ApiObject.isApiObject)
      .filter((object) => !prerequisitesOf(object as ApiObject).some((needed) => whyUnserved(cluster, needed)))
      .map((object) => {
        const { scope } = object.node;
        const isStated = scope instanceof NamespaceSecurity && scope.resource === object;
        return { manifest: checked(object as ApiObject), props: isStated ? scope.props : undefined };
      });
  }

  private check(declared: Declared[], notes: Problem[]): Outcome {
    const { cluster, props, adoptions, labels } = this.chart;
    const chart = this.chart.node.id;
    const isNamespace = ({ manifest }: Declared): boolean => groupKind(manifest) === 'Namespace';
    const others = declared.filter((each) => !isNamespace(each)).map(({ manifest }) => manifest);

    const remarks: Remarks = { problems: [], notes };
    const setting = {
      chart,
      application: props.application,
      version: formatKubeVersion(cluster.server),
      stage: props.stage ?? 'enforce',
      labels,
    };
    const chain = new Chain(overlay(cluster, changeOf(others, { chart })));
    const namespaces = namespaceManifests(chain, declared.filter(isNamespace), adoptions, setting, remarks);

    const all = [...sortedBy(namespaces, identityOf), ...sortedBy(others, applyOrder)].map((manifest) =>
      marked(manifest, chart),
    );
    const change = changeOf(all, { chart, podSecurity: this.podSecurity });
    const report = buildReport(cluster, { change, maxAgeDays: props.maxSnapshotAgeDays, ...remarks });
    return {
      manifests: change.manifests.map(withoutStandInName),
      report: { ...report, cluster: chart } as Outcome['report'],
    };
  }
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
  return `${isEarly ? 0 : 1}${identityOf(manifest).replaceAll('/', ' ')}`;
}

/** Only what bears on admission is marked, as only that is needed to foresee a prune. */
function marked(manifest: Manifest, chart: string): Manifest {
  const kind = groupKind(manifest);
  if (kind !== 'Namespace' && !POLICY_REDUCERS.has(kind) && !clusterFactsIn(manifest)) return manifest;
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
