import { type Check, contextOffences, failure, type Rule } from '../check';
import { quoted, setters, valuesOf } from '../wording';

const rule: Rule = ({ containers }) => {
  const offences = contextOffences(
    containers,
    'procMount',
    (context) => context.procMount,
    (type) => type !== undefined && type !== 'Default',
  );
  return failure(
    offences,
    'procMount',
    () => `${setters(offences)} must not set securityContext.procMount to ${quoted(valuesOf(offences))}`,
  );
};

export const procMount: Check = {
  id: 'procMount',
  level: 'baseline',
  revisions: [
    { since: 0, rule },
    { since: 35, rule, spares: 'userNamespace' },
  ],
};

export const procMountRestricted: Check = {
  id: 'procMount_restricted',
  level: 'restricted',
  replaces: procMount.id,
  revisions: [{ since: 35, rule }],
};
