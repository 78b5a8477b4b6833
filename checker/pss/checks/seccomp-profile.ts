import { SECCOMP_CONTAINER_ANNOTATION_PREFIX, SECCOMP_POD_ANNOTATION } from '../../k8s/pod';
import { annotationOffence, type Check, failure, offence, type Rule } from '../check';
import { assignments, plural, quoted, setters, valuesOf } from '../wording';
import { unconfinedProfiles } from './profiles';

const REASON = 'seccompProfile';

/** Whether a profile, written as in an annotation, confines a container. */
export function isConfiningSeccompName(name: string): boolean {
  return name === 'runtime/default' || name === 'docker/default' || name.startsWith('localhost/');
}

const byAnnotation: Rule = ({ annotations, containers }) => {
  const keys = [
    SECCOMP_POD_ANNOTATION,
    ...containers.map(({ container }) => SECCOMP_CONTAINER_ANNOTATION_PREFIX + container.name),
  ];
  const forbidden = Object.entries(annotations).filter(
    ([key, value]) => keys.includes(key) && !isConfiningSeccompName(value),
  );
  return failure(
    forbidden.map(([key, value]) => annotationOffence(key, value)),
    REASON,
    () => `forbidden ${plural('annotation', forbidden)} ${assignments(forbidden).join(', ')}`,
  );
};

const byField: Rule = ({ sites }) => {
  const offences = unconfinedProfiles(sites, 'seccompProfile');
  return failure(
    offences,
    REASON,
    () => `${setters(offences)} must not set securityContext.seccompProfile.type to ${quoted(valuesOf(offences))}`,
  );
};

const required: Rule = (pod) => {
  const unconfined = byField(pod);
  if (unconfined || pod.spec.securityContext?.seccompProfile) return unconfined;
  const unset = pod.containers
    .filter(({ context }) => !context.seccompProfile)
    .map((site) => offence(site, 'securityContext.seccompProfile.type'));
  return failure(
    unset,
    REASON,
    () => `pod or ${setters(unset)} must set securityContext.seccompProfile.type to "RuntimeDefault" or "Localhost"`,
  );
};

export const seccompProfileBaseline: Check = {
  id: 'seccompProfile_baseline',
  level: 'baseline',
  revisions: [
    { since: 0, rule: byAnnotation },
    { since: 19, rule: byField },
  ],
};

export const seccompProfileRestricted: Check = {
  id: 'seccompProfile_restricted',
  level: 'restricted',
  replaces: seccompProfileBaseline.id,
  revisions: [
    { since: 19, rule: required },
    { since: 25, rule: required, spares: 'windows' },
  ],
};
