import { admitWithPolicies, admitWithPsp, admitWithScc, evaluatePod, InputError, sccLevel } from '../../checker';
import { pod, project } from '../support';

test.each([evaluatePod, admitWithPsp, admitWithScc, admitWithPolicies])('%p refuses a call without options', (call) => {
  for (const options of [undefined, null, 'restricted'])
    expect(() => call(pod('web'), options as never)).toThrow(InputError);
});

test.each([
  [null, project(), /^scc /],
  [{ allowHostPID: 'false' }, project(), /^scc.allowHostPID must be true or false/],
  [{ volumes: 'secret' }, project(), /^scc.volumes must be a list/],
  [{}, {}, /^namespace.metadata is missing/],
])('sccLevel refuses %j', (scc, namespace, message) => {
  expect(() => sccLevel(scc as never, namespace)).toThrow(message);
});
