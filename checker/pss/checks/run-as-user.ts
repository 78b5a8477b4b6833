import { type Check, contextOffences, failure, type Rule } from '../check';
import { setters } from '../wording';

const rule: Rule = ({ sites }) => {
  const offences = contextOffences(
    sites,
    'runAsUser',
    (context) => context.runAsUser,
    (uid) => uid === 0,
  );
  return failure(offences, 'runAsUser=0', () => `${setters(offences)} must not set runAsUser=0`);
};

export const runAsUser: Check = {
  id: 'runAsUser',
  level: 'restricted',
  revisions: [
    { since: 23, rule },
    { since: 35, rule, spares: 'userNamespace' },
  ],
};
