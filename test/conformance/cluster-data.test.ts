import { readFileSync } from 'node:fs';
import { dumpOf, namespace, podsec, pss } from '../support';
import { sharedPath } from './support/shared-data';

const expected = Object.entries<any>(JSON.parse(readFileSync(sharedPath('cluster/expected.json'), 'utf8')));
const messagesOf = (entries: any[]) =>
  Object.fromEntries(entries.map(({ kind, name, message }) => [`${kind}/${name}`, message]));
const serverMessages = (workloads: object, level: string) =>
  Object.fromEntries(Object.entries(workloads).flatMap(([name, at]) => (at[level] ? [[name, at[level]]] : [])));

describe.each(['snapshot.json.gz', 'snapshot.yaml'])('podsec check on %s', (file) => {
  function check(...args: string[]) {
    const { status, stdout } = podsec([
      'check',
      sharedPath('cluster', file),
      '--kube-version=v1.34',
      '--format=json',
      ...args,
    ]);
    return { status, stdout, ...JSON.parse(stdout) };
  }
  let report;
  beforeAll(() => {
    report = check();
  });

  test('reports every namespace and no secret, and exits 1', () => {
    expect(report.namespaces.map(({ name }) => name)).toEqual(expected.map(([name]) => name));
    expect(report.stdout).not.toContain('canary-secret-7f3a');
    expect(report.status).toBe(1);
  });

  test.each(expected)(
    'agrees with the server on %s',
    (name, { target, strictestPassing, violating, alreadyEnforced, workloads }) => {
      const ours = report.namespaces.find((each) => each.name === name);
      const passing = alreadyEnforced ? 'enforced' : 'ready';
      expect(ours).toMatchObject({
        status: violating ? 'violating' : strictestPassing === null ? 'unknown' : passing,
        target: { level: target, version: 'v1.34' },
        strictestPassing,
        workloadCount: Object.keys(workloads).length,
      });
      expect(messagesOf(ours.workloads)).toEqual(serverMessages(workloads, target));
    },
  );

  test.each(['nightly', 'scaled-down'])('finds what a dry run misses in %s', (name) => {
    expect(Object.fromEntries(expected)[name].serverDryRunWarnings).toEqual([]);
    expect(report.namespaces.find((each) => each.name === name).status).toBe('violating');
  });

  test.each(['baseline', 'restricted'])(
    "enforcing %s everywhere rejects what the server does, in the server's words",
    (enforce) => {
      const { change } = check('--manifests', dumpOf(expected.map(([name]) => namespace(name, pss({ enforce })))));
      for (const [name, { workloads }] of expected) {
        const rejected = change.newlyRejected.filter((finding) => finding.namespace === name);
        expect(messagesOf(rejected)).toEqual(serverMessages(workloads, enforce));
      }
    },
  );
});
