import { Chart } from 'cdk8s';
import { InputError } from '../../checker';
import { ArgoApplication, NamespaceSecurity, SecurityContextConstraints } from '../../constructs';
import { deployment, namespace } from '../support';
import { prod, synth, trySynth } from '../support/synth';

const objects = [namespace(), deployment('web')];

test('null means the same as leaving a prop out', () => {
  const filesWith = (unset) =>
    synth((app) =>
      prod(objects, (cluster) => {
        cluster.adoptNamespaces({ matching: '*', except: unset });
        new NamespaceSecurity(cluster, 'plain', { labels: unset, annotations: unset, exceptions: unset });
        new NamespaceSecurity(cluster, 'backups', {
          exceptions: [
            { serviceAccount: 'a', container: unset, allow: { root: true, hostPaths: unset }, reason: 'Old' },
          ],
        });
        const argo = {
          cluster,
          repoURL: 'https://example.com/a.git',
          destination: unset,
          outputPath: unset,
          name: unset,
        };
        new ArgoApplication(new Chart(app, 'argocd'), 'prod', argo);
      })(app),
    ).files;
  expect(filesWith(null)).toEqual(filesWith(undefined));
});

const selecting = (selector) => (chart) => chart.adoptNamespaces({ selector });

test.each([
  ['selector.matchExpressions: expected a list', selecting({ matchExpressions: 7 })],
  ['selector.matchLabels: expected an object', selecting({ matchLabels: true })],
  ['NotIn needs at least one', selecting({ matchExpressions: [{ key: 'a', operator: 'NotIn' }] })],
  ['value: unknown field', selecting({ matchExpressions: [{ key: 'a', operator: 'NotIn', value: ['b'] }] })],
  ['exceptions: expected a list', (chart) => new NamespaceSecurity(chart, 'a', { exceptions: '' as never })],
  ['labels: expected an object', (chart) => new NamespaceSecurity(chart, 'a', { labels: 7 as never })],
  ['expected an object of props', (chart) => new SecurityContextConstraints(chart, 'a', null as never)],
])('says "%s"', (message, declare) => {
  const { error } = trySynth(prod(objects, declare));
  expect(error).toBeInstanceOf(InputError);
  expect(error?.message).toContain(message);
});
