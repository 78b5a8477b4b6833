import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { ApiClient, ApiResponse, RequestOptions } from './api-client';
import { ControlPlane } from './control-plane';

export const CURRENT_VERSION = '1.34.3';
export const LAST_PSP_VERSION = '1.24.3';

/** Enough to turn workloads into pods, and to give each namespace its default service account. */
export const WORKLOAD_CONTROLLERS = [
  'cronjob',
  'daemonset',
  'deployment',
  'job',
  'namespace',
  'replicaset',
  'replicationcontroller',
  'serviceaccount',
  'statefulset',
];

export interface ClusterOptions {
  /** Default: CURRENT_VERSION. */
  readonly version?: string;
  /** More kube-apiserver flags, such as `--enable-admission-plugins=PodSecurityPolicy`. */
  readonly flags?: readonly string[];
  /** What kube-controller-manager runs, such as WORKLOAD_CONTROLLERS. Default: it is not started. */
  readonly controllers?: readonly string[];
}

/** A real kube-apiserver with its etcd. There is no kubelet, so pods are admitted and stored but never run. */
export class Cluster {
  static async start({ version = CURRENT_VERSION, flags = [], controllers }: ClusterOptions = {}): Promise<Cluster> {
    const plane = new ControlPlane(version);
    try {
      const client = await plane.startApiServer(flags);
      if (controllers) plane.startControllers(controllers);
      return new Cluster(plane, client);
    } catch (error) {
      await plane.stop();
      throw error;
    }
  }

  readonly kubeconfig: string;
  /** The folder that holds the matching kubectl. */
  readonly bin: string;

  private constructor(
    private readonly plane: ControlPlane,
    private readonly client: ApiClient,
  ) {
    this.kubeconfig = plane.kubeconfig;
    this.bin = plane.bin;
  }

  /** Runs kubectl against this cluster. Rejects, with `stderr` in the message, unless it exits 0. */
  kubectl(args: readonly string[], stdin = ''): Promise<{ stdout: string; stderr: string }> {
    const own = [`--kubeconfig=${this.kubeconfig}`, `--cache-dir=${join(this.plane.folder, 'kubectl-cache')}`];
    const running = promisify(execFile)(join(this.bin, 'kubectl'), [...own, ...args], { maxBuffer: Infinity });
    // kubectl may exit without reading its input; its exit code then says why.
    running.child.stdin?.on('error', () => {}).end(stdin);
    return running;
  }

  /** Resolves whatever the HTTP status is. */
  request(method: string, path: string, body?: unknown, options?: RequestOptions): Promise<ApiResponse> {
    return this.client.request(method, path, body, options);
  }

  /** `kubectl apply`, in the order given. */
  apply(objects: readonly object[], flags: readonly string[] = []): Promise<{ stdout: string; stderr: string }> {
    const list = { apiVersion: 'v1', kind: 'List', items: objects };
    return this.kubectl(['apply', '-f', '-', ...flags], JSON.stringify(list));
  }

  /** Also makes the default service account, without which no pod is admitted. */
  async createNamespace(name: string, labels: Record<string, string> = {}): Promise<void> {
    const namespace = await this.request('POST', '/api/v1/namespaces', { metadata: { name, labels } });
    if (namespace.status !== 201) throw new Error(`Could not create namespace ${name}: ${namespace.body.message}`);
    await this.request('POST', `/api/v1/namespaces/${name}/serviceaccounts`, { metadata: { name: 'default' } });
  }

  /** Runs the whole admission chain and stores nothing. Status 201 comes with the pod as admitted. */
  dryRunPod(namespace: string, pod: object, options?: RequestOptions): Promise<ApiResponse> {
    return this.request('POST', `/api/v1/namespaces/${namespace}/pods?dryRun=All`, pod, options);
  }

  /** Installs the CustomResourceDefinitions in these files and waits until they are served. */
  async installCrds(...files: string[]): Promise<void> {
    await this.kubectl(['apply', '--server-side', ...files.flatMap((file) => ['-f', file])]);
    await this.waitFor('the CRDs to be established', async () => {
      const { body } = await this.request('GET', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions');
      return body.items.every(isEstablished);
    });
  }

  /** Polls until `probe` gives a truthy value, and returns that value. */
  waitFor<T>(what: string, probe: () => T | Promise<T>, seconds?: number): Promise<NonNullable<T>> {
    return this.plane.waitFor(what, probe, seconds);
  }

  async stop(): Promise<void> {
    this.client.close();
    await this.plane.stop();
  }
}

function isEstablished(crd: { status: { conditions?: { type: string; status: string }[] | null } }): boolean {
  return (crd.status.conditions ?? []).some(({ type, status }) => type === 'Established' && status === 'True');
}
