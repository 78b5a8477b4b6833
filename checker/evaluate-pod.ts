import { checkedPod } from './allow-list/pod';
import { checkedOptions } from './constraints/input';
import { withHostPorts, withProfileFields } from './k8s/pod-defaults';
import { type Evaluation, evaluate } from './pss/evaluate';
import { isLevel, isStandardVersion, LEVELS, type Level } from './pss/levels';
import { InputError } from './support/errors';

export interface EvaluateOptions {
  level: Level;
  /** Such as `v1.34`. @default 'latest' */
  version?: string;
}

/** What Pod Security Admission says of a pod as submitted. Throws for a field of the wrong type. */
export function evaluatePod(pod: object, options: EvaluateOptions): Evaluation {
  const { level, version = 'latest' } = checkedOptions(options);
  if (!isLevel(level))
    throw new InputError(`${JSON.stringify(level)} is not a level. Use one of ${LEVELS.join(', ')}.`);
  if (!isStandardVersion(version))
    throw new InputError(`${JSON.stringify(version)} is not a version. Use "latest" or such as "v1.34".`);
  return evaluate(withProfileFields(withHostPorts(checkedPod(pod, 'security'))), { level, version });
}
