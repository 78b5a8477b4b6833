import {
  BASELINE,
  deployment,
  dumpOf,
  grant,
  namespace,
  OPENSHIFT,
  PRIVILEGED,
  pod,
  podsec,
  project,
  pss,
} from '../../support';

const openShift = dumpOf([
  ...OPENSHIFT,
  project(),
  grant('system:openshift:scc:nonroot-v2', 'db'),
  deployment('db', { ...BASELINE, serviceAccountName: 'db', securityContext: { runAsUser: 999 } }),
  deployment('agent', { ...PRIVILEGED, serviceAccountName: 'agent' }),
]);

test('on OpenShift it shows each SCC, its binding, why it was passed over, the defaults and the verdict', () => {
  const { stdout, status } = podsec(['explain', openShift, 'shop/db']);
  expect(status).toBe(0);
  const text = stdout.replace(/\s+/g, ' ');
  expect(text).toContain('SCC admission: admitted by nonroot-v2 restricted-v2: passed over');
  expect(text).toContain('securityContext.runAsUser is 999');
  expect(text).toContain('nonroot-v2: chosen usable through RoleBinding shop/system:openshift:scc:nonroot-v2-db');
  expect(text).toContain('defaults container "app": securityContext.capabilities.drop: not set -> ["ALL"]');
  expect(text).toContain('Verdict: admitted');
  expect(text).not.toContain('agent');
});

test('on plain Kubernetes it shows Pod Security Admission alone', () => {
  const dump = dumpOf([namespace('shop', pss({ enforce: 'baseline' })), deployment('agent', PRIVILEGED)]);
  const { stdout } = podsec(['explain', dump, 'shop/Deployment/agent', '--kube-version', 'v1.34']);
  expect(stdout).toContain('Pod Security Admission at baseline:v1.34: rejected');
  expect(stdout).not.toContain('SCC');
});

test('it tells a template and a running pod apart only where their fates differ', () => {
  const headingsWith = (extra) => {
    const running = pod('web-1', { ...BASELINE, ...extra });
    running.metadata.ownerReferences = [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', controller: true }];
    const { stdout } = podsec(['explain', dumpOf([namespace(), deployment('web', BASELINE), running]), 'shop']);
    return stdout.match(/(?<=^Deployment web \()[^,]+/gm);
  };
  expect(headingsWith({ volumes: [{ name: 'cache', emptyDir: {} }] })).toEqual(['template and running pod']);
  expect(headingsWith({ hostPID: true })).toEqual(['template', 'running pod']);
});

test.each([
  [['explain', openShift, 'shap'], 'It has: shop'],
  [['explain', openShift, 'shop/web'], 'It has: deployment/agent, deployment/db'],
  [['explain', openShift], 'and then a namespace'],
  [['propose-scc', openShift, 'shop/web'], 'In use: agent, db'],
])('%j says what there is', (args, hint) => {
  expect(podsec(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(hint) });
});
