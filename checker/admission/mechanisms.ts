import { isOpenShift } from '../cluster/served';
import { type Cluster, objectsOf } from '../cluster/types';
import { KINDS, KUBEWARDEN_KINDS, keyOf } from '../k8s/kinds';
import { EXCEPTIONS } from '../k8s/marks';
import { hasPsps } from '../psp/presence';
import { podSecurityAdmission } from '../pss/stage';
import type { Extras } from '../snapshot/extras';
import { uniqueSorted } from '../support/collections';
import { profileFields, serverDefaults, tokenVolume } from './defaults';
import type { Mechanism } from './stage';

/** A cluster's admission chain, in the order in which a pod passes through it. What it lacks is never loaded. */
export function mechanismsOf(cluster: Cluster): Mechanism[] {
  const choosing: Mechanism[] = [
    isOpenShift(cluster) && require('../openshift/mechanism').sccAdmission,
    hasPsps(cluster) && require('../psp/mechanism').pspAdmission,
  ].filter(Boolean);
  const validating: Mechanism[] = [
    objectsOf(cluster, KINDS.admissionPolicyBinding).length > 0 && require('../vap/mechanism').admissionPolicies,
    Object.values(KUBEWARDEN_KINDS).some((kind) => cluster.objects.has(keyOf(kind))) &&
      require('../kubewarden/mechanism').kubewarden,
  ].filter(Boolean);
  // Every level allows the token's volume, so only a policy can mind it.
  const token = choosing.length + validating.length > 0 ? [tokenVolume] : [];
  const limits: Mechanism[] = validating.length > 0 ? [require('./limit-ranges').limitRanges] : [];
  const hasExceptions = [...cluster.namespaces.values()].some(({ metadata }) => metadata.annotations?.[EXCEPTIONS]);
  const standIn: Mechanism[] = hasExceptions ? [require('../exceptions/stand-in').guardStandIn] : [];
  return [
    serverDefaults,
    ...token,
    ...choosing,
    profileFields,
    podSecurityAdmission,
    ...standIn,
    ...limits,
    ...validating,
  ];
}

/** What to read for these clusters' mechanisms. Gives nothing if what pod security reads is enough. */
export function extrasFor(...clusters: (Cluster | undefined)[]): Extras | undefined {
  const all = clusters.flatMap((cluster) =>
    cluster ? mechanismsOf(cluster).flatMap(({ needs }) => needs?.(cluster) ?? []) : [],
  );
  if (!all.some(({ detail }) => detail)) return undefined;
  return { kinds: uniqueSorted(all.flatMap(({ kinds }) => kinds)), params: all.flatMap(({ params }) => params) };
}
