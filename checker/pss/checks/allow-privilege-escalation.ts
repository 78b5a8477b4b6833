import { type Check, contextOffences, failure, type Rule } from '../check';
import { setters } from '../wording';

const rule: Rule = ({ containers }) => {
  const offences = contextOffences(
    containers,
    'allowPrivilegeEscalation',
    (context) => context.allowPrivilegeEscalation,
    (allowed) => allowed !== false,
  );
  return failure(
    offences,
    'allowPrivilegeEscalation != false',
    () => `${setters(offences)} must set securityContext.allowPrivilegeEscalation=false`,
  );
};

export const allowPrivilegeEscalation: Check = {
  id: 'allowPrivilegeEscalation',
  level: 'restricted',
  revisions: [
    { since: 8, rule },
    { since: 25, rule, spares: 'windows' },
  ],
};
