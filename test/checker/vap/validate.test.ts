import { bindingProblems, policyProblems } from '../../../checker/vap/validate';
import { FULL_BINDING, POD_RULE, SMALL_POLICY } from '../../constructs/policy/fixtures';

const metadata = { name: 'limits' };
const withRule = (fields: object) => ({ matchConstraints: { resourceRules: [{ ...POD_RULE, ...fields }] } });

test.each([
  [{ matchConstraints: {} }, 'spec.matchConstraints.resourceRules: needs at least one entry'],
  [withRule({ operations: ['*', 'CREATE'] }), 'operations: "*" must be the only entry'],
  [withRule({ resources: ['pods/*', 'pods/exec'] }), '"pods/*" already covers "pods/exec"'],
  [{ variables: [{ name: 'namespace', expression: '1' }] }, 'spec.variables[0].name: expected a CEL identifier'],
  [{ validations: [{ expression: 'true', message: 'a\nb' }] }, 'message: expected one line of text'],
])('refuses a policy with %j', (fields, message) => {
  expect(policyProblems({ metadata, spec: { ...SMALL_POLICY, ...fields } })).toEqual([
    expect.stringContaining(message),
  ]);
});

test.each([
  [{ validationActions: [] }, 'spec.validationActions: needs at least one entry'],
  [{ paramRef: { name: 'a' } }, 'spec.paramRef.parameterNotFoundAction: is required'],
  [{ paramRef: { parameterNotFoundAction: 'Deny' } }, 'spec.paramRef: needs exactly one of name and selector'],
  [{ matchResources: { objectSelector: { matchExpressions: [{ key: 'a', operator: 'In' }] } } }, 'In needs at least'],
])('refuses a binding with %j', (fields, message) => {
  expect(bindingProblems({ metadata, spec: { ...FULL_BINDING, ...fields } })).toEqual([
    expect.stringContaining(message),
  ]);
});
