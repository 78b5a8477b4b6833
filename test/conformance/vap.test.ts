import { admitWithPolicies } from '../../checker';
import { readJsonLines } from './support/shared-data';

const user = { username: 'alice', uid: 'alice-uid', groups: ['developers', 'system:authenticated'] };
const MAY_BE_UNKNOWN = /^(lib-authorizer|failure-cost-limit|match-policy-equivalent)/;

/** What follows is the wording of the server's CEL engine. */
const upToCause = (text: string | null) => text?.replace(/(resulted in error: ).*/s, '$1') ?? null;

test.each(readJsonLines('vap/vap-cases.jsonl'))('$name', (recorded) => {
  const { name, stored, resource, namespace, policy, binding, params } = recorded;
  const before = JSON.stringify(recorded);
  const options = { resource, namespace, policies: [policy], bindings: [binding], params };
  const expected = {
    verdict: recorded.allowed ? 'allowed' : 'denied',
    message: upToCause(recorded.message),
    warnings: recorded.warnings.map(upToCause),
  };

  const { verdict, message, warnings } = admitWithPolicies(stored, { ...options, user });
  if (verdict === 'unknown') expect(name).toMatch(MAY_BE_UNKNOWN);
  else expect({ verdict, message: upToCause(message), warnings: warnings.map(upToCause) }).toEqual(expected);
  expect([expected.verdict, 'unknown']).toContain(admitWithPolicies(stored, options).verdict);
  expect(JSON.stringify(recorded)).toBe(before);
});
