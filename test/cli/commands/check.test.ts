import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  BASELINE,
  deployment,
  dumpOf,
  namespace,
  PRIVILEGED,
  podsec,
  pss,
  scratchFile,
  scratchFolder,
} from '../../support';

const check = (objects: object[], ...args: string[]) =>
  podsec(['check', dumpOf(objects), '--kube-version', 'v1.34', ...args]);
const violating = [namespace(), deployment('web', BASELINE)];
const enforcing = (enforce: string) => namespace('shop', pss({ enforce }));

test.each<[number, string, object[]]>([
  [0, 'a ready namespace', [namespace(), deployment('web')]],
  [0, 'an unknown one', [namespace()]],
  [
    0,
    'a violating system namespace',
    [namespace('kube-system'), deployment('proxy', PRIVILEGED, { namespace: 'kube-system' })],
  ],
  [1, 'a violating namespace', violating],
])('exits %d for %s', (status, _, objects) => {
  expect(check(objects)).toEqual({ status, stdout: expect.stringMatching(/^1 namespace: /), stderr: '' });
});

test.each<[number, string, object[]]>([
  [0, 'rejects nothing, though a namespace is violating', [namespace('other')]],
  [1, 'rejects a workload', [enforcing('restricted')]],
  [1, 'has a problem', [enforcing('baseline'), enforcing('baseline')]],
])('exits %d for a change that %s', (status, _, manifests) => {
  expect(check(violating, '--manifests', dumpOf(manifests)).status).toBe(status);
});

test('--namespace narrows the report, and never the verdict on a change', () => {
  const objects = [...violating, namespace('other')];
  expect(check(objects, '-n', 'oth*').status).toBe(0);
  expect(check(objects, '-n', 'oth*', '--manifests', dumpOf([enforcing('restricted')])).status).toBe(1);
});

test.each([
  ['a missing file', () => ['--manifests', join(scratchFolder(), 'none')]],
  ['a broken file', () => [scratchFile('dump.json', '{"items": [')]],
  ['a field of the wrong type', () => ['--manifests', dumpOf([deployment('web', { ...BASELINE, hostPID: 'no' })])]],
  ['an unknown format', () => ['--format', 'xml']],
  ['a bad version', () => ['--kube-version', 'new']],
  ['a namespace that is not there', () => ['--namespace', 'shoop']],
])('exits 2 for %s, with a message and no stack', (_, args) => {
  const { status, stdout, stderr } = check(violating, ...args());
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/^(podsec|error): /);
  expect(stderr).not.toMatch(/^\s+at |internal error/m);
});

test('--output takes its format from the extension, and gaps go to stderr', () => {
  const file = join(scratchFolder(), 'report.json');
  expect(check([namespace()], '--output', file)).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('incomplete snapshot'),
  });
  expect(JSON.parse(readFileSync(file, 'utf8')).namespaces).toMatchObject([{ name: 'shop', status: 'unknown' }]);
});
