import { Chart } from 'cdk8s';
import {
  ClusterSecurity,
  NamespaceSecurity,
  PodSecurityAdmissionConfigurationTemplate,
  PodSecurityPolicyTemplate,
  RancherProjects,
  UpdatePsaGrant,
} from '../../../constructs';
import { BASELINE, changeTo, deployment, dumpOf, namespace, readinessOf, V1_24 } from '../../support';
import { prod, synth, trySynth } from '../../support/synth';

const inProject = (name: string, id: string) =>
  namespace(name, {}, { annotations: { 'field.cattle.io/projectId': id } });
const objects = [
  inProject('shop', 'c-1:p-apps'),
  inProject('cart', 'c-1:p-apps'),
  inProject('logs', 'c-1:p-infra'),
  inProject('odd', 'p-apps'),
  namespace('outside', { 'field.cattle.io/projectId': 'p-apps' }),
  deployment('web'),
];
const ofKind = (manifests: any[], wanted: string) => manifests.filter(({ kind }) => kind === wanted);
const grants = (manifests: any[]) =>
  ofKind(manifests, 'RoleBinding').map(({ subjects, roleRef }) => `${subjects[0].name} ${roleRef.name}`);

describe('RancherProjects', () => {
  const assign = (withDefault: boolean, spec = {}) =>
    synth(
      prod(
        objects,
        (chart) => {
          new PodSecurityPolicyTemplate(chart, 'unused');
          new RancherProjects(chart, 'projects', {
            projects: {
              'c-1:p-infra': new PodSecurityPolicyTemplate(chart, 'infra'),
              'c-2:p-apps': new PodSecurityPolicyTemplate(chart, 'other'),
            },
            defaultTemplate: withDefault ? new PodSecurityPolicyTemplate(chart, 'standard', { spec }) : undefined,
          });
          new NamespaceSecurity(chart, 'later', { annotations: { 'field.cattle.io/projectId': 'c-1:p-new' } });
        },
        V1_24,
      ),
    );

  test("gives a project its template, else the default, and a namespace without a project's annotation nothing", () => {
    const { manifests, stderr, files } = assign(true);
    expect(grants(manifests)).toEqual([
      'system:serviceaccounts:cart cdk8s-podsec:psp:c-1-p-apps-psp',
      'system:serviceaccounts:later cdk8s-podsec:psp:c-1-p-new-psp',
      'system:serviceaccounts:logs cdk8s-podsec:psp:c-1-p-infra-psp',
      'system:serviceaccounts:shop cdk8s-podsec:psp:c-1-p-apps-psp',
    ]);
    expect(
      ofKind(manifests, 'PodSecurityPolicy').map(({ metadata }) => metadata.annotations['cdk8s-podsec/template']),
    ).toEqual(['standard', 'infra', 'standard']);
    expect(stderr).toContain('Namespace odd: gets no PSP');
    expect(stderr).toContain('Project c-2:p-apps: has no namespace');
    expect(Object.values(files).join()).not.toMatch(/serviceaccount\.cluster\.cattle\.io|psptpb/);
  });

  test('without a default, other projects get nothing', () => {
    expect(grants(assign(false).manifests)).toEqual(['system:serviceaccounts:logs cdk8s-podsec:psp:c-1-p-infra-psp']);
  });

  test('an edited template updates every PSP made from it', () => {
    expect(
      ofKind(assign(true, { hostIPC: true }).manifests, 'PodSecurityPolicy').map(({ spec }) => spec.hostIPC),
    ).toEqual([true, undefined, true]);
  });

  test('in a plain Chart it takes the namespaces as a prop', () => {
    const build = (props: object) => (app: any) => {
      const chart = new Chart(app, 'plain');
      new RancherProjects(chart, 'projects', {
        defaultTemplate: new PodSecurityPolicyTemplate(chart, 'standard'),
        ...props,
      });
    };
    expect(grants(synth(build({ namespaces: { shop: 'c-1:p-1' } })).manifests)).toHaveLength(1);
    expect(trySynth(build({})).error?.message).toContain('namespaces: required');
    expect(trySynth(build({ namespaces: { shop: 'p-1' } })).error?.message).toContain('"p-1" is not a project id');
  });
});

describe('PodSecurityAdmissionConfigurationTemplate', () => {
  const cluster = [namespace(), deployment('web', BASELINE)];
  const build = (props: object) => (app: any) =>
    new PodSecurityAdmissionConfigurationTemplate(new Chart(app, 'rancher'), 'site', props).useFor(
      new ClusterSecurity(app, 'prod', { snapshot: dumpOf(cluster), kubeVersion: 'v1.34' }),
    );

  test('is judged by the gate of a cluster that uses it', () => {
    expect(trySynth(build({})).error?.message).toContain('Deployment shop/web, by restricted:v1.34');
  });

  test("has no spec, and the checker reads it as a cluster's settings", () => {
    const [template] = synth(build({ exemptions: { namespaces: ['shop', 'shop'] } })).manifests;
    expect(template.spec).toBeUndefined();
    expect(template.configuration).toMatchObject({
      defaults: { enforce: 'restricted', 'warn-version': 'latest' },
      exemptions: { namespaces: ['shop'] },
    });
    expect(readinessOf([...cluster, template]).status).toBe('exempt');
    const unexempt = { ...template, configuration: { defaults: template.configuration.defaults } };
    expect(changeTo([...cluster, template], [unexempt]).newlyRejected).toHaveLength(1);
  });

  test.each([
    { name: 'rancher-restricted' },
    { enforce: 'strict' },
    { version: '1.30' },
    { exemptions: { namespaces: ['A'] } },
  ])('refuses %j', (props) => expect(trySynth(build(props)).error?.message).toContain(Object.keys(props)[0]));
});

test('UpdatePsaGrant gives that one verb, on the projects named', () => {
  const build = (projects: string[]) => (app: any) =>
    new UpdatePsaGrant(new Chart(app, 'c'), 'argocd', {
      grantee: { serviceAccount: 'argocd', namespace: 'argocd' },
      projects,
    });
  expect(synth(build(['c-1:p-apps'])).manifests).toMatchObject([
    {
      rules: [
        {
          apiGroups: ['management.cattle.io'],
          resources: ['projects'],
          resourceNames: ['p-apps'],
          verbs: ['updatepsa'],
        },
      ],
    },
    { kind: 'ClusterRoleBinding', subjects: [{ kind: 'ServiceAccount', name: 'argocd', namespace: 'argocd' }] },
  ]);
  expect(trySynth(build([])).error?.message).toContain('one or more ids');
});
