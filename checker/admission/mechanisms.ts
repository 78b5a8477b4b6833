import { podSecurityAdmission } from '../pss/stage';
import { profileFields, serverDefaults } from './defaults';
import type { Mechanism } from './stage';

/** The admission chain, in the order in which a pod passes through it. */
export const MECHANISMS: readonly Mechanism[] = [serverDefaults, profileFields, podSecurityAdmission];
