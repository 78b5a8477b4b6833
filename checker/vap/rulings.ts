import { uniqueBy } from '../support/collections';
import type { AdmissionPolicy, AdmissionPolicyBinding, ValidationAction } from './types';
import type { Failure } from './validations';

/** What one binding says of a request. One that lets it through in silence gives none. */
export interface Ruling {
  policy: string;
  binding: string;
  actions: readonly ValidationAction[];
  verdict: 'denied' | 'unknown' | 'warned' | 'audited';
  /** The server's text: the denial, the warning, or the message in the audit event. For an unknown, ours. */
  message: string;
  /** For an unknown: whether the request may be denied, and not just warned of or audited. */
  couldDeny?: boolean;
}

export interface Finding extends Failure {
  /** Faults in the configuration and in audit annotations deny whatever the binding's actions are. */
  alwaysDenies?: boolean;
  /** The server finds it before it looks at any binding. */
  isOfPolicy?: boolean;
}

/** A denial ends the search, and outranks the binding's unknowns. */
export function rulingsOf(
  { metadata: { name: policy } }: AdmissionPolicy,
  { metadata: { name: binding }, spec: { validationActions: actions } }: AdmissionPolicyBinding,
  findings: Iterable<Finding>,
): Ruling[] {
  const rulings: Ruling[] = [];
  let unknown: Ruling | undefined;
  for (const { type, message, alwaysDenies, isOfPolicy } of findings) {
    const source = `ValidatingAdmissionPolicy '${policy}'${isOfPolicy ? '' : ` with binding '${binding}'`}`;
    const ruling = (verdict: Ruling['verdict'], text: string): Ruling => ({
      policy,
      binding,
      actions,
      verdict,
      message: text,
    });
    const denies = alwaysDenies === true || actions.includes('Deny');
    if (type === 'unknown') {
      if (unknown && (unknown.couldDeny || !denies)) continue;
      unknown = { ...ruling('unknown', `${source} cannot be judged: ${message}`), couldDeny: denies };
    } else if (denies) return [...distinct(rulings), ruling('denied', `${source} denied request: ${message}`)];
    else if (actions.includes('Warn')) rulings.push(ruling('warned', `Validation failed for ${source}: ${message}`));
    else if (rulings.length === 0) rulings.push(ruling('audited', message));
  }
  return unknown ? [...distinct(rulings), unknown] : distinct(rulings);
}

const distinct = (rulings: Ruling[]): Ruling[] => uniqueBy(rulings, ({ message }) => message);
