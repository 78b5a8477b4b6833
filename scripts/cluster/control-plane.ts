import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ApiClient } from './api-client';
import { ensureBinaries } from './binaries';
import { Daemon } from './daemon';
import { waitFor } from './wait';

/** The processes and files of one throwaway cluster, listening on loopback only. */
export class ControlPlane {
  readonly bin: string;
  readonly folder: string;
  readonly kubeconfig: string;
  private readonly daemons: Daemon[] = [];

  constructor(version: string) {
    this.bin = ensureBinaries(version);
    this.folder = mkdtempSync(join(tmpdir(), 'podsec-cluster-'));
    this.kubeconfig = join(this.folder, 'kubeconfig');
  }

  async startApiServer(flags: readonly string[]): Promise<ApiClient> {
    const [port, etcdPort, peerPort] = await Promise.all([freePort(), freePort(), freePort()]);
    const token = randomUUID();
    const certificate = join(this.folder, 'certs', 'apiserver.crt');
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const signingKey = this.write('service-account.key', privateKey.export({ type: 'sec1', format: 'pem' }));
    this.write('kubeconfig', JSON.stringify(kubeconfigFor(port, token, certificate)));

    this.run('kube-apiserver', [
      `--etcd-servers=${this.startEtcd(etcdPort, peerPort)}`,
      `--cert-dir=${join(this.folder, 'certs')}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      `--secure-port=${port}`,
      '--endpoint-reconciler-type=none',
      '--service-cluster-ip-range=10.96.0.0/16',
      '--allow-privileged',
      '--authorization-mode=RBAC',
      `--token-auth-file=${this.write('tokens.csv', `${token},admin,admin,system:masters\n`)}`,
      '--service-account-issuer=https://kubernetes.default.svc',
      `--service-account-key-file=${signingKey}`,
      `--service-account-signing-key-file=${signingKey}`,
      ...flags,
    ]);

    // The server writes the key after the certificate, so the certificate is whole by then.
    await this.waitFor('a serving certificate', () => existsSync(join(this.folder, 'certs', 'apiserver.key')));
    const client = new ApiClient(port, token, readFileSync(certificate));
    const answers = (path: string): Promise<boolean> =>
      client.request('GET', path).then(
        ({ status }) => status === 200,
        () => false,
      );
    await this.waitFor('kube-apiserver to be ready', () => answers('/readyz'));
    await this.waitFor('the default namespace', () => answers('/api/v1/namespaces/default'));
    return client;
  }

  startControllers(controllers: readonly string[]): void {
    this.run('kube-controller-manager', [
      `--kubeconfig=${this.kubeconfig}`,
      `--controllers=${controllers.join(',')}`,
      '--secure-port=0',
      '--leader-elect=false',
      // As on a real cluster: admission then sees each pod come from its controller, not from an administrator.
      '--use-service-account-credentials',
      '--kube-api-qps=200',
      '--kube-api-burst=400',
    ]);
  }

  /** Waits for a condition, but fails at once, with its log, if one of the programs has stopped. */
  waitFor<T>(what: string, probe: () => T | Promise<T>, seconds?: number): Promise<NonNullable<T>> {
    const checkedProbe = (): T | Promise<T> => {
      for (const daemon of this.daemons) daemon.assertRunning();
      return probe();
    };
    return waitFor(what, checkedProbe, seconds);
  }

  async stop(): Promise<void> {
    await Promise.all(this.daemons.map((daemon) => daemon.stop()));
    rmSync(this.folder, { recursive: true, force: true });
  }

  private startEtcd(port: number, peerPort: number): string {
    const url = `http://127.0.0.1:${port}`;
    const peerUrl = `http://127.0.0.1:${peerPort}`;
    this.run('etcd', [
      `--data-dir=${join(this.folder, 'etcd')}`,
      '--quota-backend-bytes=8000000000',
      '--unsafe-no-fsync',
      `--listen-client-urls=${url}`,
      `--advertise-client-urls=${url}`,
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=default=${peerUrl}`,
    ]);
    return url;
  }

  private run(program: string, args: readonly string[]): void {
    this.daemons.push(new Daemon(join(this.bin, program), args, this.folder));
  }

  private write(name: string, content: string | Buffer): string {
    const path = join(this.folder, name);
    writeFileSync(path, content);
    return path;
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function kubeconfigFor(port: number, token: string, certificate: string): object {
  return {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'local',
    clusters: [
      { name: 'local', cluster: { server: `https://127.0.0.1:${port}`, 'certificate-authority': certificate } },
    ],
    users: [{ name: 'admin', user: { token } }],
    contexts: [{ name: 'local', context: { cluster: 'local', user: 'admin' } }],
  };
}
