const PODS = { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] };

/** An admission policy, on pods unless `rule` says otherwise, and a Deny binding with the other options. */
export function denying(name: string, expression: string, { rule = PODS, paramKind, ...binding }: any = {}): any[] {
  const head = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name } };
  const spec = { paramKind, matchConstraints: { resourceRules: [rule] }, validations: [{ expression }] };
  return [
    { ...head, kind: 'ValidatingAdmissionPolicy', spec },
    {
      ...head,
      kind: 'ValidatingAdmissionPolicyBinding',
      spec: { policyName: name, validationActions: ['Deny'], ...binding },
    },
  ];
}
