import type { Mechanism } from '../admission/stage';
import { validatingMechanism } from '../admission/validators';
import { describeRef, refOf } from '../k8s/objects';
import { notEvaluatedIn } from './not-evaluated';
import { planAudit } from './plan';
import { modeOf } from './policies';
import { reviewChange } from './review';
import { validatorOf } from './validator';
import { Webhooks } from './webhooks';

export const kubewarden: Mechanism = {
  ...validatingMechanism('kubewarden', validatorOf),
  tightened: (_today, changed) =>
    new Webhooks(changed).all
      .filter(({ policy, isChanged }) => isChanged && modeOf(policy) === 'protect')
      .map(({ policy }) => describeRef(refOf(policy))),
  review: (today, changed) => [...reviewChange(today, changed)],
  describeCluster(cluster, namespaces) {
    const names = namespaces.map(({ name }) => name);
    return { kubewarden: { auditPlan: planAudit(cluster, names), notEvaluated: notEvaluatedIn(cluster, names) } };
  },
};
