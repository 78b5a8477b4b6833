// A command that is killed, or runs out of room, leaves the old files whole.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BASELINE, CHECKOUT, deployment, namespace, readTree, scratchFolder } from '../support';

const PODSEC = join(CHECKOUT, 'lib/cli/podsec.js');
const objects = Array.from({ length: 40 }, (_, n) => [
  namespace(`n${n}`),
  deployment('web', BASELINE, { namespace: `n${n}` }),
]).flat();
const DUMP = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }, null, 2);
const APP = `const app = new (require(${JSON.stringify(require.resolve('cdk8s'))}).App)();
new (require(${JSON.stringify(join(CHECKOUT, 'lib/constructs'))}).ClusterSecurity)(app, 'prod', { snapshot: 'dump.json', kubeVersion: 'v1.34' })
  .adoptNamespaces({ matching: '*' });
app.synth();`;

/** Writes half of the first large block to a file, and dies. */
const DIE_WHILE_WRITING = `const fs = require('node:fs');
const { writeSync } = fs;
fs.writeSync = (fd, data, ...rest) => {
  if (fd < 3 || data.length < 2000) return writeSync(fd, data, ...rest);
  writeSync(fd, data.slice(0, 1000));
  process.kill(process.pid, 'SIGKILL');
};`;

const OLD = {
  'dump.json': DUMP,
  'old.json': 'old',
  'dist/prod/prod.k8s.yaml': 'old',
  'cdk8s.yaml': 'app: node app.js',
  'app.js': APP,
  'die.js': DIE_WHILE_WRITING,
};

function run(prelude: string, command: string) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(OLD)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const result = spawnSync('sh', ['-c', `${prelude}; exec "$0" "$1" ${command}`, process.execPath, PODSEC], {
    cwd,
    encoding: 'utf8',
  });
  return { ...result, files: readTree(cwd) };
}

describe.each(['synth', 'snapshot dump.json --output old.json', 'fix dump.json --level restricted'])(
  '%s',
  (command) => {
    test('changes a file when left alone', () => {
      expect(run(':', command).files).not.toMatchObject(OLD);
    });

    test('killed in the middle of a write', () => {
      const { status, files } = run('export NODE_OPTIONS="--require ./die.js"', command);
      expect(status).not.toBe(0);
      expect(files).toMatchObject(OLD);
      // Argo CD, and a later run over the folder, would read a leftover with such a name.
      expect(Object.keys(files).filter((name) => /\.(json|ya?ml)$/.test(name) && !(name in OLD))).toEqual([]);
    });

    test('with no room for the whole file', () => {
      const { status, stderr, files } = run("trap '' XFSZ; ulimit -f 2", command);
      expect(status).not.toBe(0);
      expect(stderr).toMatch(/too large|disk is full/);
      expect(files).toEqual(OLD);
    });
  },
);
