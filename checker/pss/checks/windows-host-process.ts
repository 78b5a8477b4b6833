import { contextField, eachSite, permit } from '../cel';
import { type Check, contextOffences, failure, type Rule } from '../check';
import { setters } from '../wording';

const rule: Rule = ({ sites }) => {
  const offences = contextOffences(
    sites,
    'windowsOptions.hostProcess',
    (context) => context.windowsOptions?.hostProcess,
    Boolean,
  );
  return failure(
    offences,
    'hostProcess',
    () => `${setters(offences)} must not set securityContext.windowsOptions.hostProcess=true`,
  );
};

const cel = (): string =>
  eachSite(
    'windowsOptions',
    (holder) => `!${contextField(holder, 'windowsOptions.hostProcess', 'false')}`,
    () => permit('hostProcess'),
  );

export const windowsHostProcess: Check = {
  id: 'windowsHostProcess',
  level: 'baseline',
  permitFor: () => 'hostProcess',
  revisions: [{ since: 0, rule, cel }],
};
