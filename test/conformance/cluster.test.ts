import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, resolve } from 'node:path';
import { Cluster, LAST_PSP_VERSION, sharedPath, waitFor } from './support';

const pod = { metadata: { name: 'web' }, spec: { hostPID: true, containers: [{ name: 'web', image: 'web' }] } };

describe('a test cluster', () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });
  afterAll(() => cluster?.stop());

  test('returns warnings as plain text', async () => {
    await cluster.createNamespace('warned', { 'pod-security.kubernetes.io/warn': 'baseline' });
    expect(await cluster.dryRunPod('warned', pod)).toMatchObject({
      status: 201,
      warnings: ['would violate PodSecurity "baseline:latest": host namespaces (hostPID=true)'],
    });
  });

  test('impersonates', async () => {
    const { status, body } = await cluster.dryRunPod('default', pod, { as: 'tenant' });
    expect([status, body.message]).toEqual([403, expect.stringContaining('User "tenant" cannot create')]);
  });

  test('serves the CRDs it is given', async () => {
    await cluster.installCrds(sharedPath('crds/securitycontextconstraints.yaml'));
    const { stderr } = await cluster.kubectl(['get', 'securitycontextconstraints']);
    expect(stderr).toContain('No resources found');
  });

  test('rejects when kubectl fails', async () => {
    await expect(cluster.apply([{ apiVersion: 'v1', kind: 'Nothing' }])).rejects.toThrow('Nothing');
  });
});

test('a server that cannot start fails with its own words', async () => {
  await expect(Cluster.start({ flags: ['--no-such-flag'] })).rejects.toThrow('unknown flag: --no-such-flag');
});

test('a server does not outlive a killed parent', async () => {
  const script = `require(process.argv[1]).Cluster.start({ version: '${LAST_PSP_VERSION}' })
    .then((cluster) => { console.log(cluster.kubeconfig); process.stdin.resume(); })`;
  const parent = spawn(process.execPath, ['-e', script, resolve(__dirname, '../../lib/scripts/cluster')]);
  const kubeconfig = String(await once(parent.stdout, 'data')).trim();
  const { port } = new URL(JSON.parse(readFileSync(kubeconfig, 'utf8')).clusters[0].cluster.server);
  const listening = () => {
    const socket = connect(Number(port), '127.0.0.1');
    return once(socket, 'connect').then(
      () => Boolean(socket.destroy()),
      () => false,
    );
  };

  expect(await listening()).toBe(true);
  parent.kill('SIGKILL');
  await waitFor('the server to end', async () => !(await listening()));
  rmSync(dirname(kubeconfig), { recursive: true, maxRetries: 5 });
});
