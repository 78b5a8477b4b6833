import { isOpenShift } from '../cluster/served';
import type { Cluster } from '../cluster/types';
import { hasPsps } from '../psp/presence';
import { podSecurityAdmission } from '../pss/stage';
import { profileFields, serverDefaults } from './defaults';
import type { Mechanism } from './stage';

/** A cluster's admission chain, in the order in which a pod passes through it. What it lacks is never loaded. */
export function mechanismsOf(cluster: Cluster): Mechanism[] {
  return [
    serverDefaults,
    isOpenShift(cluster) && require('../openshift/mechanism').sccAdmission,
    hasPsps(cluster) && require('../psp/mechanism').pspAdmission,
    profileFields,
    podSecurityAdmission,
  ].filter(Boolean);
}
