export { type Access, pspAccess, sccAccess } from './access';
export { accountsIn } from './accounts';
export { whyAccessUnknown } from './evidence';
export { AUTHENTICATED, accountIdentity, authenticated, subjectKey } from './identity';
export type { Grant, Identity, PolicyKind, Subject } from './types';
