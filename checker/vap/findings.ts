// What a policy finds in a request that it matches.
import { Unknown } from '../cel/unknown';
import { checkConditions } from './conditions';
import type { Inputs } from './inputs';
import type { Params } from './params';
import type { Finding } from './rulings';
import type { AdmissionPolicySpec } from './types';
import { activate, failuresOf, run } from './validations';

export const failsOnError = (spec: AdmissionPolicySpec): boolean => spec.failurePolicy !== 'Ignore';

/** Where the policy may not apply at all, what it finds is unknown. A request that passes it does so either way. */
export function* doubted(findings: Iterable<Finding>, cause: string): Iterable<Finding> {
  for (const finding of findings) yield { ...finding, type: 'unknown', message: cause };
}

function* annotationFindings(
  { auditAnnotations = [], variables }: AdmissionPolicySpec,
  inputs: Inputs,
): Iterable<Finding> {
  const activation = activate(inputs, variables);
  for (const { valueExpression } of auditAnnotations) {
    const result = run(valueExpression, activation);
    if ('error' in result) yield { type: 'error', message: result.error, alwaysDenies: true };
    if ('unknown' in result) {
      yield {
        type: 'unknown',
        message: `an audit annotation may end in an error: ${result.unknown}`,
        alwaysDenies: true,
      };
    }
  }
}

function* validationFindings(spec: AdmissionPolicySpec, inputs: Inputs): Iterable<Finding> {
  for (const failure of failuresOf(spec, inputs)) if (failure.type !== 'error' || failsOnError(spec)) yield failure;
  if (spec.auditAnnotations && failsOnError(spec)) yield* annotationFindings(spec, inputs);
}

function* findingsWith(spec: AdmissionPolicySpec, inputs: Inputs): Iterable<Finding> {
  const conditions = checkConditions(spec.matchConditions, inputs);
  if (!conditions) return;
  const { error, unknown, mayErr } = conditions;
  if (error !== undefined) {
    if (failsOnError(spec)) yield unknown ? { type: 'unknown', message: unknown } : { type: 'error', message: error };
    return;
  }
  if (unknown && mayErr && failsOnError(spec)) yield { type: 'unknown', message: unknown };
  yield* unknown ? doubted(validationFindings(spec, inputs), unknown) : validationFindings(spec, inputs);
}

export function* findingsOf(spec: AdmissionPolicySpec, params: Params, inputs: Inputs): Iterable<Finding> {
  const { values, error, unknown, mayFail, policyError } = params;
  if (policyError && failsOnError(spec)) {
    yield {
      type: 'error',
      message: `failed to configure policy: ${policyError}`,
      alwaysDenies: true,
      isOfPolicy: true,
    };
  }
  if (error && failsOnError(spec)) {
    yield { type: 'error', message: `failed to configure binding: ${error}`, alwaysDenies: true };
  }
  for (const value of values) yield* findingsWith(spec, value === null ? inputs : { ...inputs, params: value });
  if (!unknown) return;
  if (mayFail && failsOnError(spec)) yield { type: 'unknown', message: unknown, alwaysDenies: true };
  // A request that passes without reading them passes with any parameters.
  yield* doubted(findingsWith(spec, { ...inputs, params: new Unknown(unknown) }), unknown);
}
