export type { Grantee, GrantOptions } from './grantee';
export type { UsablePolicy } from './usable-policy';
