export { type Enforcement, enforcementOf } from './feature-gate';
export { isSccSkipped } from './namespaces';
export { MINIMAL_STANDARD } from './ownership';
export * from './readiness';
export { type Sync, syncOf } from './syncer';
