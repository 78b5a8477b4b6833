import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Fleet, NamespaceSecurity } from '../../constructs';
import { BASELINE, deployment, dumpOf, namespace, scratchFolder, withApplied } from '../support';
import { prod, synth, trySynth } from '../support/synth';

const ENFORCE = 'pod-security.kubernetes.io/enforce';
const snapshot = () => dumpOf([namespace(), deployment('web', BASELINE)]);
const fleet =
  (clusters: object[], props: object = {}) =>
  (app: any) =>
    new Fleet(app, 'fleet', {
      kubeVersion: 'v1.34',
      values: { level: 'baseline' as const },
      clusters: clusters.map((each: any) => ({ snapshot: snapshot(), ...each })),
      policy: (cluster, { level }) => new NamespaceSecurity(cluster, 'shop', { level }),
      ...props,
    });

test('one policy, with overrides for each cluster, and one report for all', () => {
  const report = join(scratchFolder(), 'fleet.json');
  const clusters = [{ id: 'a' }, { id: 'b', values: { level: 'privileged' } }, { id: 'c', stage: 'observe' }];
  const { manifests, files } = synth(fleet(clusters, { report }));
  expect(Object.keys(files)).toEqual(['a/a.k8s.yaml', 'b/b.k8s.yaml', 'c/c.k8s.yaml']);
  expect(manifests.map(({ metadata }) => metadata.labels[ENFORCE])).toEqual(['baseline', 'privileged', undefined]);
  expect(JSON.parse(readFileSync(report, 'utf8')).clusters.map(({ cluster }: any) => cluster)).toEqual(['a', 'b', 'c']);
});

test('one unsafe cluster stops them all', () => {
  const { error, files } = trySynth(fleet([{ id: 'a' }, { id: 'b', values: { level: 'restricted' } }]));
  expect([error?.message, files]).toEqual([expect.stringMatching(/^b: The change is not safe/), {}]);
});

test.each([
  [[{ id: 'a', values: { levle: 'baseline' } }], 'levle: unknown prop'],
  [[{ id: 'a', stge: 'observe' }], 'stge: unknown prop'],
  [[{ id: 'a' }, { id: 'a' }], 'listed twice'],
  [[], 'one or more'],
])('%j is refused', (clusters, cause) => expect(trySynth(fleet(clusters)).error?.message).toContain(cause));

test('a rollout goes from observe to enforce and back, a line at a time', () => {
  const run = (objects: object[], stage: 'observe' | 'enforce') =>
    synth(prod(objects, (chart) => chart.adoptNamespaces({ matching: '*' }), { stage })).manifests;
  let objects = [namespace(), deployment('web', BASELINE)];
  const levels = (['observe', 'enforce', 'observe'] as const).map((stage) => {
    objects = withApplied(objects, run(objects, stage));
    return objects.find(({ kind }) => kind === 'Namespace').metadata.labels[ENFORCE];
  });
  expect(levels).toEqual([undefined, 'baseline', undefined]);
});
