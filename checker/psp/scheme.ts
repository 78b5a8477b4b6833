import type { Scheme } from '../choice/scheme';
import { objectsOf } from '../cluster/types';
import { KINDS } from '../k8s/kinds';
import type { KubeObject } from '../k8s/objects';
import { pspAccess } from '../rbac';
import { getOrAdd } from '../support/collections';
import { PspAdmission } from './admission';
import { PSP_MARK } from './presence';
import type { Psp } from './types';

const admissions = new WeakMap<readonly KubeObject[], PspAdmission>();

export const pspScheme = {
  id: 'psp',
  noun: 'PSP',
  kind: KINDS.psp,
  marks: [PSP_MARK],
  access: pspAccess,
  deciderIn(cluster) {
    const policies = objectsOf<Psp>(cluster, KINDS.psp);
    const admission = getOrAdd(admissions, policies, () => new PspAdmission(policies));
    return (pod, usable) => admission.admit(pod, usable);
  },
} satisfies Scheme;
