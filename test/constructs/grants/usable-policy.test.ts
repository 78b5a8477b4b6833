import { ApiObject, Chart } from 'cdk8s';
import { Group, ServiceAccount, User } from 'cdk8s-plus-27';
import { prerequisitesOf } from '../../../constructs/optional';
import { SecurityContextConstraints } from '../../../constructs/scc';
import { emitted, newChart } from '../policy/fixtures';

const apiGroup = 'rbac.authorization.k8s.io';
const account = (name: string, namespace: string) => ({ kind: 'ServiceAccount', name, namespace });
const bindings = (chart: Chart) =>
  Object.fromEntries(emitted(chart, 'RoleBinding').map(({ metadata, subjects }) => [metadata.namespace, subjects]));

function reference(chart = newChart()) {
  return { chart, scc: SecurityContextConstraints.fromName(chart, 'scc', 'nonroot-v2') };
}

test('a reference emits nothing until it is granted, and then a role that names it alone', () => {
  const { chart, scc } = reference();
  expect(emitted(chart)).toEqual([]);
  scc.grantUse({ serviceAccount: 'web', namespace: 'shop' });
  const name = 'cdk8s-podsec:scc:nonroot-v2';
  expect(emitted(chart)).toMatchObject([
    {
      kind: 'ClusterRole',
      metadata: { name, annotations: { 'argocd.argoproj.io/sync-wave': '-2' } },
      rules: [
        {
          apiGroups: ['security.openshift.io'],
          resources: ['securitycontextconstraints'],
          resourceNames: ['nonroot-v2'],
          verbs: ['use'],
        },
      ],
    },
    {
      kind: 'RoleBinding',
      metadata: { name: `${name}:shop`, namespace: 'shop' },
      roleRef: { apiGroup, kind: 'ClusterRole', name },
      subjects: [account('web', 'shop')],
    },
  ]);
});

test('subjects are merged per namespace, sorted and without repeats', () => {
  const { chart, scc } = reference();
  const binding = scc.grantUse({ serviceAccount: 'web', namespace: 'shop' });
  expect(scc.grantUse({ serviceAccount: 'web', namespace: 'shop' })).toBe(binding);
  scc.grantUse({ user: 'deployer' }, { namespace: 'shop' });
  scc.grantUse({ serviceAccount: 'runner', namespace: 'ci' }, { namespace: 'shop' });
  scc.grantUse({ group: 'deployer' }, { namespace: 'shop' });
  scc.grantUse({ allServiceAccountsIn: 'ci' });
  expect(bindings(chart)).toEqual({
    shop: [
      { apiGroup, kind: 'Group', name: 'deployer' },
      account('runner', 'ci'),
      account('web', 'shop'),
      { apiGroup, kind: 'User', name: 'deployer' },
    ],
    ci: [{ apiGroup, kind: 'Group', name: 'system:serviceaccounts:ci' }],
  });
  expect(emitted(chart, 'ClusterRoleBinding')).toEqual([]);
});

test("a cluster-wide grant makes one ClusterRoleBinding, outside the chart's namespace", () => {
  const { chart, scc } = reference(newChart({ namespace: 'shop' }));
  scc.grantUseClusterWide({ user: 'deployer' });
  scc.grantUseClusterWide({ group: 'operators' });
  expect(emitted(chart).map(({ kind, metadata, subjects }) => [kind, metadata.namespace, subjects?.length])).toEqual([
    ['ClusterRole', undefined, undefined],
    ['ClusterRoleBinding', undefined, 2],
  ]);
});

test('takes the subjects of cdk8s-plus', () => {
  const { chart, scc } = reference();
  scc.grantUse(new ServiceAccount(chart, 'a', { metadata: { name: 'web', namespace: 'shop' } }));
  scc.grantUse(ServiceAccount.fromServiceAccountName(chart, 'b', 'api', { namespaceName: 'shop' }));
  scc.grantUse(new ServiceAccount(chart, 'c', { metadata: { name: 'runner' } }), { namespace: 'ci' });
  scc.grantUse(User.fromName(chart, 'd', 'deployer'), { namespace: 'ci' });
  scc.grantUse(Group.fromName(chart, 'e', 'operators'), { namespace: 'ci' });
  expect(bindings(chart)).toEqual({
    shop: [account('api', 'shop'), account('web', 'shop')],
    ci: [
      { apiGroup, kind: 'Group', name: 'operators' },
      account('runner', 'ci'),
      { apiGroup, kind: 'User', name: 'deployer' },
    ],
  });
  expect(() => scc.grantUse(new ServiceAccount(chart, 'f', { metadata: { name: 'lost' } }))).toThrow(
    'the namespace of service account "lost"',
  );
});

test('references share their RBAC within a chart, and not across charts', () => {
  const { chart, scc } = reference();
  const other = reference(new Chart(chart.node.root, 'staging'));
  scc.grantUse({ serviceAccount: 'web', namespace: 'shop' });
  SecurityContextConstraints.fromName(chart, 'again', scc.name).grantUse({ serviceAccount: 'api', namespace: 'shop' });
  other.scc.grantUse({ serviceAccount: 'test', namespace: 'shop' });
  expect(emitted(chart, 'ClusterRole')).toHaveLength(1);
  expect(bindings(chart)).toEqual({ shop: [account('api', 'shop'), account('web', 'shop')] });
  expect(bindings(other.chart)).toEqual({ shop: [account('test', 'shop')] });
});

test('the grants of an optional policy hang on it, also when made through a reference', () => {
  const chart = newChart();
  const scc = new SecurityContextConstraints(chart, 'agent', { optional: true });
  const binding = SecurityContextConstraints.fromName(chart, 'ref', 'agent').grantUse({ allServiceAccountsIn: 'ci' });
  expect(prerequisitesOf(binding).map(({ node }) => node.path)).toEqual([ApiObject.of(scc).node.path]);
});

test.each<[any, any, string]>([
  [{ user: 'deployer' }, undefined, 'has no namespace'],
  [{ user: 'deployer' }, { namespace: '' }, 'the name of a namespace, got ""'],
  [{ user: '' }, { namespace: 'shop' }, 'the name of a user'],
  [{ group: '+argocd:skip-file-rendering' }, { namespace: 'shop' }, 'Argo CD ignores'],
  [{ serviceAccount: 'web' }, undefined, 'got { serviceAccount }'],
  [{ serviceAccount: 'Web', namespace: 'shop' }, undefined, 'the name of a service account'],
  [{ allServiceAccountsIn: undefined }, undefined, 'the name of a namespace'],
  [{ allServiceAccountsIn: 'ci' }, { namespaces: ['shop'] }, 'namespaces: unknown prop'],
  [{ allServiceAccountsIn: 'ci' }, 'shop', 'expected an object'],
  [{ user: 'a', group: 'b' }, { namespace: 'shop' }, 'got { group, user }'],
  ['web', undefined, 'got "web"'],
])('refuses %j with %j, and emits nothing', (grantee, options, message) => {
  const { chart, scc } = reference();
  expect(() => scc.grantUse(grantee, options)).toThrow(message);
  expect(emitted(chart)).toEqual([]);
});

test.each<any>(['', '*', undefined])('refuses a reference to %j', (name) => {
  expect(() => SecurityContextConstraints.fromName(newChart(), 'scc', name)).toThrow('prod/scc: name: ');
});
