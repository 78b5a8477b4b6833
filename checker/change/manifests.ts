import { reduceToMetadata } from '../allow-list/controller';
import { reduceNamespace } from '../allow-list/namespace';
import { POLICY_REDUCERS } from '../allow-list/policies';
import { visitObjects } from '../input/objects';
import { read } from '../input/read';
import type { Source } from '../input/sources';
import { CHART } from '../k8s/marks';
import { refuseMisspeltKind } from '../k8s/misspelt';
import { groupKind, type Manifest } from '../k8s/objects';
import type { PodSecurityConfiguration } from '../pss/configuration';
import { clusterFactsIn } from '../snapshot/cluster-facts';
import { requireIdentity } from '../snapshot/entries';
import { FieldError, InputError } from '../support/errors';
import { workloadOf } from '../workloads/from-object';

/** Throws `FieldError` for an object that has no name, or a field of the wrong type. */
export function checkManifest(object: Manifest): void {
  if (object.kind === 'Kustomization' && object.apiVersion.startsWith('kustomize.config')) {
    throw new FieldError('is not a manifest. Render it first: kubectl kustomize DIR | podsec check ... --manifests -');
  }
  refuseMisspeltKind(object);
  const podSecurity = clusterFactsIn(object)?.podSecurity;
  // The API server's own configuration files have no name.
  if (podSecurity) object.metadata ??= { name: object.kind };
  requireIdentity(object, false);
  const kind = groupKind(object);
  if (!workloadOf(object, 'whole'))
    (kind === 'Namespace' ? reduceNamespace : (POLICY_REDUCERS.get(kind) ?? reduceToMetadata))(object, 'whole');
}

export function readManifests(sources: readonly Source[]): Manifest[] {
  return read(sources, () => {
    const manifests: Manifest[] = [];
    return {
      manifests,
      allowsEmpty: true,
      accept: (manifest: Manifest) => void manifests.push(manifest),
      convert(piece, context) {
        const objects: Manifest[] = [];
        visitObjects(piece, context, (object) => {
          if ('items' in object && object.kind.endsWith('List')) return;
          checkManifest(object);
          objects.push(object);
        });
        return objects;
      },
    };
  }).manifests;
}

/** Pod Security settings among manifests are taken to be for this cluster. A chart's own are for those that it manages. */
export function settingsAmong(manifests: readonly Manifest[]): PodSecurityConfiguration | undefined {
  const all = manifests.flatMap((each) =>
    each.metadata.annotations?.[CHART] ? [] : (clusterFactsIn(each)?.podSecurity ?? []),
  );
  if (all.length > 1)
    throw new InputError('The manifests hold several Pod Security configurations. Give only the one for this cluster.');
  return all[0];
}
