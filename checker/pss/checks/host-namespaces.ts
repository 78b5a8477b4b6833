import { type Check, failure, type Rule } from '../check';

export const HOST_NAMESPACES = ['hostNetwork', 'hostPID', 'hostIPC'] as const;

const rule: Rule = ({ spec }) => {
  const shared = HOST_NAMESPACES.filter((field) => spec[field]);
  return failure(
    shared.map((field) => ({ field: `spec.${field}`, value: true })),
    'host namespaces',
    () => shared.map((field) => `${field}=true`).join(', '),
  );
};

export const hostNamespaces: Check = { id: 'hostNamespaces', level: 'baseline', revisions: [{ since: 0, rule }] };
