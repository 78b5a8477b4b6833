import { closeSync, openSync, writeFileSync } from 'node:fs';
import { dump } from 'js-yaml';

const LAYOUTS = {
  json: {
    head: '{\n    "apiVersion": "v1",\n    "items": [\n',
    item: (object: object): string => JSON.stringify(object, null, 4).replace(/^/gm, '        '),
    separator: ',\n',
    tail: '\n    ],\n    "kind": "List",\n    "metadata": {\n        "resourceVersion": ""\n    }\n}\n',
  },
  yaml: {
    head: 'apiVersion: v1\nitems:\n',
    item: (object: object): string => dump([object], { noArrayIndent: true, noRefs: true, lineWidth: -1 }),
    separator: '',
    tail: 'kind: List\nmetadata:\n  resourceVersion: ""\n',
  },
};

/** Writes objects as `kubectl get` would, without holding them all. */
export function writeDump(path: string, objects: Iterable<object>): void {
  const { head, item, separator, tail } = LAYOUTS[path.endsWith('.yaml') ? 'yaml' : 'json'];
  const file = openSync(path, 'w');
  writeFileSync(file, head);
  let before = '';
  for (const object of objects) {
    writeFileSync(file, before + item(object));
    before = separator;
  }
  writeFileSync(file, tail);
  closeSync(file);
}
