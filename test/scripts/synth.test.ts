import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const WRITE_MANIFEST = `
  const fs = require('node:fs');
  fs.mkdirSync(process.env.CDK8S_OUTDIR, { recursive: true });
  fs.writeFileSync(process.env.CDK8S_OUTDIR + '/new.k8s.yaml', 'new');
`;

let project: string;
beforeEach(() => {
  project = mkdtempSync(join(tmpdir(), 'podsec-synth-'));
  mkdirSync(join(project, 'dist'));
  writeFileSync(join(project, 'dist/old.k8s.yaml'), 'old');
  writeFileSync(join(project, 'cdk8s.yaml'), 'app: node app.js');
});
afterEach(() => rmSync(project, { recursive: true }));

function synth(app: string) {
  writeFileSync(join(project, 'app.js'), app);
  const script = resolve(__dirname, '../../lib/scripts/synth.js');
  const { status, stderr } = spawnSync(process.execPath, [script], { cwd: project, encoding: 'utf8' });
  expect(readdirSync(project).sort()).toEqual(['app.js', 'cdk8s.yaml', 'dist']);
  const files = readdirSync(join(project, 'dist'));
  const dist = Object.fromEntries(files.map((file) => [file, readFileSync(join(project, 'dist', file), 'utf8')]));
  return { status, stderr, dist };
}

test('replaces dist/ whole', () => {
  expect(synth(WRITE_MANIFEST)).toMatchObject({ status: 0, stderr: 'Wrote dist/\n' });
  expect(readdirSync(join(project, 'dist'))).toEqual(['new.k8s.yaml']);
});

test('makes dist/ when there is none', () => {
  rmSync(join(project, 'dist'), { recursive: true });
  expect(synth(WRITE_MANIFEST).dist).toEqual({ 'new.k8s.yaml': 'new' });
});

test('leaves dist/ untouched when the app fails half way, and shows why', () => {
  const { status, stderr, dist } = synth(`${WRITE_MANIFEST} console.error('would reject web'); process.exit(1);`);
  expect(status).toBe(1);
  expect(dist).toEqual({ 'old.k8s.yaml': 'old' });
  expect(stderr).toContain('would reject web');
  expect(stderr).toContain('dist/ is unchanged');
});

test('leaves dist/ untouched when the app writes nothing', () => {
  const { status, dist } = synth('');
  expect([status, dist]).toEqual([1, { 'old.k8s.yaml': 'old' }]);
});
