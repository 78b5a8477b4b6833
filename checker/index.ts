export type { Attempt, Decision } from './constraints/decision';
export { admitWithPsp, type PspOptions } from './psp/admission';
export type { Evaluation, Violation } from './pss/evaluate';
export { type EvaluateOptions, evaluatePod } from './pss/evaluate-pod';
export type { Level } from './pss/levels';
export type * from './report/types';
export { admitWithScc, type SccOptions } from './scc/admission';
export { sccLevel } from './scc/level';
export { InputError } from './support/errors';
