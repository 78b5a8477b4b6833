import { contextOffences, type Offence, type Site } from '../check';

/** The seccomp and AppArmor profile types that confine a container. */
export const CONFINING_PROFILE_TYPES: readonly string[] = ['RuntimeDefault', 'Localhost'];

export function unconfinedProfiles(sites: Site[], field: 'appArmorProfile' | 'seccompProfile'): Offence[] {
  return contextOffences(
    sites,
    `${field}.type`,
    (context) => context[field] && (context[field].type ?? ''),
    (type) => type !== undefined && !CONFINING_PROFILE_TYPES.includes(type),
  );
}
