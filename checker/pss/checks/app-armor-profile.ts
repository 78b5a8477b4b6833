import { APPARMOR_ANNOTATION_PREFIX } from '../../k8s/pod';
import { annotationOffence, type Check, failure, type Rule } from '../check';
import { assignments, plural, quoted, setters, valuesOf } from '../wording';
import { unconfinedProfiles } from './profiles';

const isConfined = (value: string): boolean =>
  value === '' || value === 'runtime/default' || value.startsWith('localhost/');

const rule: Rule = ({ sites, annotations }) => {
  const fields = unconfinedProfiles(sites, 'appArmorProfile');
  const annotated = Object.entries(annotations).filter(
    ([key, value]) => key.startsWith(APPARMOR_ANNOTATION_PREFIX) && !isConfined(value),
  );
  if (fields.length + annotated.length === 0) return undefined;

  const values = [...valuesOf(fields), ...assignments(annotated)];
  const culprits = [
    ...(fields.length > 0 ? [setters(fields)] : []),
    ...(annotated.length > 0 ? [plural('annotation', annotated)] : []),
  ];
  return failure(
    [...fields, ...annotated.map(([key, value]) => annotationOffence(key, value))],
    plural('forbidden AppArmor profile', values),
    () => `${culprits.join(' and ')} must not set AppArmor profile type to ${quoted(values)}`,
  );
};

export const appArmorProfile: Check = { id: 'appArmorProfile', level: 'baseline', revisions: [{ since: 0, rule }] };
