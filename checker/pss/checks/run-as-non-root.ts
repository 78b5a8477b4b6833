import { type Check, contextOffences, failure, type Rule } from '../check';
import { setters } from '../wording';

const REASON = 'runAsNonRoot != true';

const rule: Rule = ({ spec, sites, containers }) => {
  const refused = contextOffences(
    sites,
    'runAsNonRoot',
    (context) => context.runAsNonRoot,
    (value) => value === false,
  );
  if (refused.length > 0) {
    return failure(refused, REASON, () => `${setters(refused)} must not set securityContext.runAsNonRoot=false`);
  }
  if (spec.securityContext?.runAsNonRoot) return undefined;
  const unset = contextOffences(
    containers,
    'runAsNonRoot',
    (context) => context.runAsNonRoot,
    (value) => !value,
  );
  return failure(unset, REASON, () => `pod or ${setters(unset)} must set securityContext.runAsNonRoot=true`);
};

export const runAsNonRoot: Check = {
  id: 'runAsNonRoot',
  level: 'restricted',
  revisions: [
    { since: 0, rule },
    { since: 35, rule, spares: 'userNamespace' },
  ],
};
