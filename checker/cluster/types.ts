import { type KindInfo, keyOf } from '../k8s/kinds';
import type { Namespace } from '../k8s/namespace';
import type { KubeObject } from '../k8s/objects';
import type { PodSecurityConfiguration, PodSecuritySettings } from '../pss/configuration';
import type { Workload } from '../workloads/types';

/** Something that the input should hold and does not. Without a namespace, it concerns them all. */
export interface Gap {
  namespace?: string;
  cause: string;
}

/** What is known of a cluster beyond its objects. A snapshot file keeps this in its header. */
export interface Facts {
  /** The server's version, such as `v1.34`. */
  kubeVersion?: string;
  /** When it was captured, in ISO 8601 form. A dump does not tell. */
  capturedAt?: string;
  /** The kinds that the server offers, each as `group/version/Kind/resource/scope`. A dump does not tell. */
  served?: string[];
  /** The kinds that the input has a list of, even an empty one, each as `Kind.group`. */
  listed: string[];
  /** The kinds that the capture was not allowed, or not able, to list. `*.group` stands for all of a group. */
  unread: string[];
  gaps: Gap[];
  podSecurity?: PodSecurityConfiguration;
}

export interface Cluster {
  readonly facts: Facts;
  /** For a cluster with a change laid over it: the cluster without. */
  readonly base?: Cluster;
  /** And the charts whose whole output that change is. */
  readonly charts?: ReadonlySet<string>;
  /** The server's minor version. */
  readonly server: number | undefined;
  readonly settings: PodSecuritySettings;
  readonly namespaces: ReadonlyMap<string, Namespace>;
  /** By namespace. */
  readonly workloads: ReadonlyMap<string, readonly Workload[]>;
  /** Everything else, by `groupKind`. */
  readonly objects: ReadonlyMap<string, readonly KubeObject[]>;
}

export function objectsOf<T extends KubeObject>(cluster: Cluster, kind: KindInfo): readonly T[] {
  return (cluster.objects.get(keyOf(kind)) ?? []) as readonly T[];
}

/** Also those that are known only from their workloads. */
export function namespaceNames(cluster: Cluster): string[] {
  return [...new Set([...cluster.namespaces.keys(), ...cluster.workloads.keys()])].sort();
}
