export type { Evaluation, Violation } from './pss/evaluate';
export { type EvaluateOptions, evaluatePod } from './pss/evaluate-pod';
export type { Level } from './pss/levels';
export type * from './report/types';
export { InputError } from './support/errors';
