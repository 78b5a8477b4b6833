// An object of a kind that we do not know is passed over, so a slip in one that we do know must not look like that.
import { groupBy } from '../support/collections';
import { FieldError } from '../support/errors';
import { KNOWN_KINDS } from './kinds';
import { groupKind, groupOf, type Manifest } from './objects';

const SETTINGS = [
  { kind: 'AdmissionConfiguration', group: 'apiserver.config.k8s.io', version: 'v1' },
  { kind: 'PodSecurityConfiguration', group: 'pod-security.admission.config.k8s.io', version: 'v1' },
  { kind: 'PodSecurityAdmissionConfigurationTemplate', group: 'management.cattle.io', version: 'v3' },
];

/** The same for any case, stray characters and the plural. */
const stemOf = (kind: string): string =>
  kind
    .normalize('NFKC')
    .replace(/\W/g, '')
    .toLowerCase()
    .replace(/(ies|y|s)$/, '');

const BY_STEM = groupBy([...KNOWN_KINDS.values(), ...SETTINGS], ({ kind }) => stemOf(kind));

/** Throws `FieldError` for a near miss of a kind that admission reads. */
export function refuseMisspeltKind(object: Manifest): void {
  if (KNOWN_KINDS.has(groupKind(object))) return;
  const [meant] = BY_STEM.get(stemOf(object.kind)) ?? [];
  const group = groupOf(object.apiVersion);
  // The group of a custom resource has a dot, and it may reuse any name.
  if (!meant || (group.includes('.') && group.toLowerCase() !== meant.group)) return;
  if (object.kind !== meant.kind) throw new FieldError(`must be spelt "${meant.kind}"`, ['kind']);
  if (group !== meant.group)
    throw new FieldError(`must be "${meant.group && `${meant.group}/`}${meant.version}"`, ['apiVersion']);
}
