import { readFileSync } from 'node:fs';
import { loadAll } from 'js-yaml';
import { Cluster, CURRENT_VERSION, LAST_PSP_VERSION, WORKLOAD_CONTROLLERS } from './cluster';

/** How to stand up one of main.ts's clusters from snapshots/workloads/NAME.yaml, and how to dump it. */
export interface ExampleCluster {
  readonly name: string;
  readonly version: string;
  readonly flags?: readonly string[];
  readonly crds?: readonly string[];
  /** Namespaces made with `kubectl apply`. Everything else is made with `kubectl create`. */
  readonly applied?: readonly string[];
  /** DaemonSets that have no pods until main.ts grants them a policy. */
  readonly waiting?: readonly string[];
  /** What to dump besides namespaces and workloads. */
  readonly kinds: readonly string[];
  readonly managedFields?: boolean;
}

const WORKLOADS = ['pods', 'deployments', 'replicasets', 'statefulsets', 'daemonsets', 'jobs', 'cronjobs'];
const RBAC = ['serviceaccounts', 'roles', 'rolebindings', 'clusterroles', 'clusterrolebindings'];

export const EXAMPLE_FLEET: readonly ExampleCluster[] = [
  {
    name: 'prod',
    version: CURRENT_VERSION,
    applied: ['team-search'],
    kinds: ['validatingadmissionpolicies', 'validatingadmissionpolicybindings'],
  },
  {
    name: 'openshift',
    version: CURRENT_VERSION,
    crds: ['imports/schemas/scc.yaml'],
    waiting: ['node-plugin'],
    kinds: [...RBAC, 'securitycontextconstraints'],
    managedFields: true,
  },
  {
    name: 'legacy',
    version: LAST_PSP_VERSION,
    flags: ['--enable-admission-plugins=PodSecurityPolicy'],
    waiting: ['shipper'],
    kinds: [...RBAC, 'podsecuritypolicies'],
  },
];

interface Named {
  readonly kind: string;
  readonly metadata: { readonly name: string };
}

interface Controller extends Named {
  readonly spec: { readonly replicas?: number };
  readonly status: { readonly replicas?: number; readonly currentNumberScheduled?: number };
}

/** A real server with the example's workloads, once the controllers have made their pods. */
export async function startExample(example: ExampleCluster): Promise<Cluster> {
  const cluster = await Cluster.start({
    version: example.version,
    // With no kubelet a node stays tainted as not ready, and would get no DaemonSet pods.
    flags: ['--disable-admission-plugins=TaintNodesByCondition', ...(example.flags ?? [])],
    controllers: WORKLOAD_CONTROLLERS,
  });
  try {
    if (example.crds) await cluster.installCrds(...example.crds);
    await createWorkloads(cluster, example);
    await cluster.waitFor(`the pods of ${example.name}`, () => hasAllPods(cluster, example));
    return cluster;
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}

/** Leaves out Kubernetes' own roles and bindings, which would be most of the file. */
export async function dumpExample(cluster: Cluster, example: ExampleCluster): Promise<string> {
  const { stdout } = await cluster.kubectl([
    'get',
    ['namespaces', ...WORKLOADS, ...example.kinds].join(','),
    '--all-namespaces',
    '--selector=!kubernetes.io/bootstrapping',
    '--output=json',
    `--show-managed-fields=${example.managedFields ?? false}`,
  ]);
  return stdout;
}

async function createWorkloads(cluster: Cluster, { name, applied = [] }: ExampleCluster): Promise<void> {
  const objects = loadAll(readFileSync(`snapshots/workloads/${name}.yaml`, 'utf8')) as Named[];
  const isApplied = (object: Named): boolean => object.kind === 'Namespace' && applied.includes(object.metadata.name);
  if (applied.length > 0) await cluster.apply(objects.filter(isApplied));
  const items = objects.filter((object) => !isApplied(object));
  await cluster.kubectl(['create', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
}

async function hasAllPods(cluster: Cluster, { waiting = [] }: ExampleCluster): Promise<boolean> {
  const { stdout } = await cluster.kubectl(['get', 'deployments,statefulsets,daemonsets', '-A', '-o', 'json']);
  return (JSON.parse(stdout).items as Controller[]).every(({ kind, metadata, spec, status }) =>
    kind === 'DaemonSet'
      ? status.currentNumberScheduled || waiting.includes(metadata.name)
      : status.replicas === spec.replicas,
  );
}
