export type { RolloutStage } from '../checker/adoption/plan';
export type { Level } from '../checker/pss/levels';
export * from './admission-policy';
export { ClusterSecurity, type ClusterSecurityProps } from './cluster/cluster-security';
export * from './grants';
export type { AdoptOptions } from './namespace/adoption';
export { NamespaceSecurity, type NamespaceSecurityProps } from './namespace/namespace-security';
export * from './psp';
export * from './scc';
