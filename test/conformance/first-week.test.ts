// A new user's path, outside the checkout, with the packed package and the README's commands.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chart } from 'cdk8s';
import { ArgoApplication, ClusterSecurity, SnapshotReader } from '../../constructs';
import { ensureProgram } from '../../scripts/cluster/binaries';
import { EXAMPLE_FLEET, startExample } from '../../scripts/example-fleet';
import { CHECKOUT, readTree, useScratchFolders } from '../support/folders';
import { synth } from '../support/synth';
import { type Cluster, sharedPath } from './support';
import { run } from './support/commands';

const home = useScratchFolders()();
const project = join(home, 'pod-security');
let cluster: Cluster;

const shell = (cwd: string, script: string, status?: number) =>
  run(cwd, ['env', `KUBECONFIG=${cluster.kubeconfig}`, 'sh', '-ec', `PATH="${cluster.bin}:$PATH"\n${script}`], status);
const edit = (from: string, to: string) => {
  const text = readFileSync(join(project, 'main.ts'), 'utf8');
  expect(text).toContain(from);
  writeFileSync(join(project, 'main.ts'), text.replace(from, to));
};
const deploy = () =>
  shell(project, 'npm run synth && kubectl apply -R -f dist && npx podsec snapshot --output snapshots/prod.json');
const labelsOf = async (name: string) =>
  (await cluster.request('GET', `/api/v1/namespaces/${name}`)).body.metadata.labels;
const ENFORCE = 'pod-security.kubernetes.io/enforce';
const ONE_NAMESPACE = "cluster.adoptNamespaces({ names: ['team-catalog'], stage: 'enforce' });";

beforeAll(async () => {
  cluster = await startExample(EXAMPLE_FLEET[0]);
  run(CHECKOUT, ['npm', 'pack', '--pack-destination', home]);
}, 300_000);
afterAll(() => cluster?.stop());

test("the README's commands capture the cluster, check it and make a project that synthesizes", () => {
  const [, commands] =
    /## Your cluster[\s\S]*?```sh\n([\s\S]*?)```/.exec(readFileSync(join(CHECKOUT, 'README.md'), 'utf8')) ?? [];
  const script = commands
    .replace(/\S*cdk8s-podsec-\S+\.tgz/, `./${readdirSync(home)[0]}`)
    .replace(/^npx podsec check [^#\n]*/m, '$& || test $? = 1 ');
  const { stdout } = shell(home, script);
  expect(stdout).toContain('trim-disks');
  expect(Object.keys(readTree(join(project, 'dist')))).toEqual(['prod/prod.k8s.yaml']);
  expect(Object.keys(readTree(join(project, 'reports')))).toEqual(['podsec.html', 'podsec.md']);
}, 600_000);

test('its workflow passes actionlint, and plain cdk8s synth gives the same files', () => {
  expect(run(project, [ensureProgram('actionlint'), '.github/workflows/podsec.yaml']).stdout).toBe('');
  const dist = readTree(join(project, 'dist'));
  shell(project, 'npx cdk8s synth --no-check-upgrade');
  expect(readTree(join(project, 'dist'))).toEqual(dist);
});

test('the first apply warns and enforces nothing', async () => {
  deploy();
  const labels = await labelsOf('team-catalog');
  expect([labels['pod-security.kubernetes.io/warn'], labels[ENFORCE]]).toEqual(['restricted', undefined]);
});

test('one line tightens one namespace', async () => {
  edit("// cluster.adoptNamespaces({ names: ['shop'], stage: 'enforce' });", ONE_NAMESPACE);
  deploy();
  expect([(await labelsOf('team-catalog'))[ENFORCE], (await labelsOf('team-web'))[ENFORCE]]).toEqual([
    'restricted',
    undefined,
  ]);
});

test('the gate stops a bad change, and dist/ stays as it was', () => {
  const dist = readTree(join(project, 'dist'));
  const bad =
    "new (require('cdk8s-podsec').NamespaceSecurity)(cluster, 'team-web', { stage: 'enforce' });\napp.synth();";
  edit('app.synth();', bad);
  expect(shell(project, 'npm run synth', 1).stderr).toContain('Newly rejected');
  expect(readTree(join(project, 'dist'))).toEqual(dist);
  expect(readFileSync(join(project, 'reports/podsec.md'), 'utf8')).toContain('not safe');
  edit(bad, 'app.synth();');
});

test('taking that line out goes back', async () => {
  edit(ONE_NAMESPACE, '');
  deploy();
  expect((await labelsOf('team-catalog'))[ENFORCE]).toBeUndefined();
});

test("Applications and projects apply with Argo CD's CRDs, and are stored as written", async () => {
  const { outdir } = synth((app) => {
    const argocd = new Chart(app, 'argocd');
    for (const { name, version } of EXAMPLE_FLEET) {
      const each = new ClusterSecurity(app, name, {
        snapshot: join(CHECKOUT, `snapshots/${name}.json`),
        kubeVersion: version,
      });
      new SnapshotReader(each, 'reader');
      new ArgoApplication(argocd, name, { cluster: each, repoURL: 'https://git.example.com/pod-security.git' });
    }
  });
  await cluster.installCrds(sharedPath('crds/application-crd.yaml'), sharedPath('crds/appproject-crd.yaml'));
  await cluster.createNamespace('argocd');
  const apply = () => cluster.kubectl(['apply', '--validate=strict', '-f', join(outdir, 'argocd.k8s.yaml')]);
  expect((await apply()).stdout.match(/created/g)).toHaveLength(6);
  expect((await apply()).stdout.match(/unchanged/g)).toHaveLength(6);
});
