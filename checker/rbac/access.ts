import type { Cluster } from '../cluster/types';
import { refOf } from '../k8s/objects';
import { getOrAdd, sortedBy, unique, uniqueSorted } from '../support/collections';
import { subjectKeysOf } from './identity';
import { type Permit, type Permits, permitsOf, type Scope } from './permits';
import { ANY_POLICY, type Grant, type Identity, type PolicyKind } from './types';

const NONE: ReadonlySet<string> = new Set();

/** Who may use which policy of one kind. Only policies that exist are named. */
export class Access {
  private readonly allowed = new Map<Permit[], ReadonlySet<string>>();
  private readonly holdersEverywhere = new Map<string, string[]>();

  constructor(
    private readonly permits: Permits,
    private readonly counts: (permit: Permit) => boolean = () => true,
  ) {}

  usable(identity: Identity, namespace: string): ReadonlySet<string> {
    let usable = NONE;
    for (const permits of this.heldBy(identity, namespace)) {
      const more = this.allowedBy(permits);
      usable = usable.size === 0 ? more : new Set([...usable, ...more]);
    }
    return usable;
  }

  /** Sorted by policy. */
  grants(identity: Identity, namespace: string): Grant[] {
    const permits = unique(this.heldBy(identity, namespace)).flat().filter(this.counts);
    const grants = permits.flatMap((permit) =>
      this.policiesOf(permit).map((policy) => ({
        policy,
        subject: permit.subject,
        via: refOf(permit.via),
        ...(permit.role && { role: refOf(permit.role) }),
        isWildcard: !permit.uses.has(policy),
        ...(permit.role?.aggregationRule && { isAggregated: true as const }),
      })),
    );
    return sortedBy(grants, ({ policy }) => policy);
  }

  /** Sorted, each as `subjectKey` gives it. */
  holders(policy: string, namespace: string): string[] {
    const within = (scope: Scope | undefined): string[] =>
      [...(scope ?? [])].filter(([, permits]) => this.allowedBy(permits).has(policy)).map(([key]) => key);
    const everywhere = getOrAdd(this.holdersEverywhere, policy, () => within(this.permits.everywhere));
    return uniqueSorted([...everywhere, ...within(this.permits.byNamespace.get(namespace))]);
  }

  /** The same index, for a reader that overlooks some permits. */
  counting(counts: (permit: Permit) => boolean): Access {
    return new Access(this.permits, counts);
  }

  private heldBy(identity: Identity, namespace: string): Permit[][] {
    const scopes = [this.permits.everywhere, this.permits.byNamespace.get(namespace)];
    const held: Permit[][] = [];
    for (const key of subjectKeysOf(identity)) {
      for (const scope of scopes) {
        const permits = scope?.get(key);
        if (permits) held.push(permits);
      }
    }
    return held;
  }

  private allowedBy(permits: Permit[]): ReadonlySet<string> {
    return getOrAdd(
      this.allowed,
      permits,
      () => new Set(permits.filter(this.counts).flatMap((permit) => this.policiesOf(permit))),
    );
  }

  private policiesOf({ uses }: Permit): string[] {
    const { policies } = this.permits;
    if (uses.has(ANY_POLICY)) return [...policies];
    return [...uses].filter((use): use is string => use !== ANY_POLICY && policies.has(use));
  }
}

function accessTo(kind: PolicyKind): (cluster: Cluster) => Access {
  const byCluster = new WeakMap<Cluster, Access>();
  return (cluster) => getOrAdd(byCluster, cluster, () => new Access(permitsOf(cluster, kind)));
}

export const sccAccess = accessTo('scc');
export const pspAccess = accessTo('psp');
