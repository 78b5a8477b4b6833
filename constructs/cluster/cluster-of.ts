import type { IConstruct } from 'constructs';
import type { ClusterSecurity } from './cluster-security';

export const clusters = new WeakSet<IConstruct>();

/** The `ClusterSecurity` that a construct is in, if any. */
export function clusterOf(construct: IConstruct): ClusterSecurity | undefined {
  return construct.node.scopes.find((scope): scope is ClusterSecurity => clusters.has(scope));
}
