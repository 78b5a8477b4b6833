// Admission policies and Kubewarden both pass rulings on any object. This makes a mechanism of either.

import { resourcesOf } from '../cluster/resources';
import type { Cluster } from '../cluster/types';
import { CLAIM, CONTROLLER_REVISION, isWorkloadKind, KINDS, keyOf, type Resource } from '../k8s/kinds';
import type { Namespace } from '../k8s/namespace';
import type { Pod } from '../k8s/pod';
import type { ParamSelection } from '../snapshot/extras';
import { podSubject, type Subject } from '../stored';
import { withUnknownDefaults } from '../stored/unknown-defaults';
import { getOrAdd, unique } from '../support/collections';
import { objectJudge } from './objects';
import type { Mechanism, Outcome } from './stage';

export type { ParamSelection };

export interface Ruling {
  policy: string;
  binding?: string;
  verdict: 'denied' | 'unknown' | 'warned';
  message: string;
  /** For an unknown: the policy could only warn. */
  isAdvisory?: boolean;
  /** The change adds or edits the policy or its binding. */
  isChanged?: boolean;
}

export interface Validator {
  mayMatch(resource: Resource): boolean;
  params: readonly ParamSelection[];
  /** False if no policy would rule on an update otherwise than on a creation. */
  mindsUpdates: boolean;
  /** `namespace` is absent for cluster-wide objects. */
  in(namespace: Namespace | undefined): (subject: Subject, operation: 'CREATE' | 'UPDATE') => Ruling[];
}

const ON_THE_WAY_TO_PODS = [
  ...Object.values(KINDS).filter((kind) => isWorkloadKind(keyOf(kind))),
  CLAIM,
  CONTROLLER_REVISION,
];

export function validatingMechanism(id: string, validatorOf: (cluster: Cluster) => Validator): Mechanism {
  const validators = new WeakMap<Cluster, Validator>();
  const validatorFor = (cluster: Cluster): Validator => getOrAdd(validators, cluster, () => validatorOf(cluster));
  return {
    id,
    prepare(cluster) {
      const validator = validatorFor(cluster);
      if (!validator.mayMatch(KINDS.pod)) return () => () => undefined;
      return (namespace) => {
        const rule = validator.in(namespace);
        return ({ workload, variant, pod, isFinal }) => {
          const rulingsOn = (each: Pod): Ruling[] =>
            rule(podSubject(workload, variant, each, namespace.metadata.name), 'CREATE');
          const rulings = rulingsOn(pod);
          // A pod that passes as it is written may not with what an SCC or a PSP fills in.
          const doubts = (isFinal ? [] : rulingsOn(withUnknownDefaults(pod))).filter(
            ({ verdict, policy, binding }) =>
              verdict === 'unknown' && !rulings.some((each) => each.policy === policy && each.binding === binding),
          );
          return [...rulings, ...doubts].map((ruling) => outcomeOf(ruling, isFinal));
        };
      };
    },
    needs(cluster) {
      const validator = validatorFor(cluster);
      const { params } = validator;
      const kinds = unique([...cluster.facts.listed, ...cluster.objects.keys()]).filter((kind) =>
        resourcesOf(cluster, kind).some((resource) => validator.mayMatch(resource)),
      );
      const makesPods = ON_THE_WAY_TO_PODS.some((kind) => validator.mayMatch(kind));
      // A Namespace is read in the same way at any depth.
      const readsOthers = kinds.some((kind) => kind !== 'Namespace');
      return { detail: makesPods || readsOthers || params.length > 0, kinds, params };
    },
    judgeObjects: (cluster) => objectJudge(id, cluster, validatorFor(cluster)),
  };
}

/** A denial may rest on a field that an SCC or a PSP would have filled in. */
function outcomeOf({ verdict, message, ...origin }: Ruling, isFinal: boolean): Outcome {
  if (verdict === 'warned') return { ...origin, verdict: 'allowed', warnings: [message] };
  if (verdict === 'unknown' || isFinal) return { ...origin, verdict, message };
  return { ...origin, verdict: 'unknown', message: `unless admission fills in its security context: ${message}` };
}
