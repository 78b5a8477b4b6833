// The volume through which the server gives a pod its service account's token.
import { containersOf, mapContainers, type Pod, type ProjectedSource, type Volume, volumeType } from './pod';

/** The server adds a random suffix. */
export const TOKEN_VOLUME = 'kube-api-access';

const MOUNT = { name: TOKEN_VOLUME, mountPath: '/var/run/secrets/kubernetes.io/serviceaccount', readOnly: true };
const SOURCES: ProjectedSource[] = [
  { serviceAccountToken: { path: 'token' } },
  { configMap: { name: 'kube-root-ca.crt', items: [{ key: 'ca.crt', path: 'ca.crt' }] } },
  { downwardAPI: { items: [{ path: 'namespace', fieldRef: { apiVersion: 'v1', fieldPath: 'metadata.namespace' } }] } },
];

/** The config maps that it projects, each with its one file. The second is OpenShift's. */
const CERTIFICATES = new Map([
  ['kube-root-ca.crt', 'ca.crt'],
  ['openshift-service-ca.crt', 'service-ca.crt'],
]);

function isStandardSource({ serviceAccountToken: token, configMap, downwardAPI, ...others }: ProjectedSource): boolean {
  if (Object.keys(others).some((key) => key !== '$dropped')) return false;
  if (token) return token.path === 'token' && !token.audience;
  if (configMap) {
    const file = CERTIFICATES.get(configMap.name ?? '');
    return configMap.items?.length === 1 && configMap.items.every(({ key, path }) => key === file && path === file);
  }
  const items = downwardAPI?.items ?? [];
  return (
    items.length === 1 &&
    items.every(({ path, fieldRef }) => path === 'namespace' && fieldRef?.fieldPath === 'metadata.namespace')
  );
}

function isAddedByServer(volume: Volume): boolean {
  const sources = volume.projected?.sources ?? [];
  return (
    volume.name === TOKEN_VOLUME &&
    volumeType(volume) === 'projected' &&
    sources.length >= 3 &&
    sources.every(isStandardSource)
  );
}

/** Takes it out of a pod, in place. */
export function removeTokenVolume({ spec }: Pod): void {
  if (!spec.volumes?.some(isAddedByServer)) return;
  spec.volumes = orNothing(spec.volumes.filter((volume) => !isAddedByServer(volume)));
  const isStillThere = spec.volumes?.some(({ name }) => name === TOKEN_VOLUME);
  for (const container of isStillThere ? [] : containersOf(spec)) {
    container.volumeMounts &&= orNothing(container.volumeMounts.filter(({ name }) => name !== TOKEN_VOLUME));
  }
}

function orNothing<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** Mounts it in each container that has nothing at its path. */
export function withTokenVolume(pod: Pod): Pod {
  let isNeeded = false;
  const spec = mapContainers(pod.spec, (container) => {
    const mounts = container.volumeMounts ?? [];
    if (mounts.some(({ name, mountPath }) => mountPath === MOUNT.mountPath || name === TOKEN_VOLUME)) return container;
    isNeeded = true;
    return { ...container, volumeMounts: [...mounts, MOUNT] };
  });
  if (!isNeeded) return pod;
  spec.volumes = [...(spec.volumes ?? []), { name: TOKEN_VOLUME, projected: { sources: SOURCES } }];
  return { ...pod, spec };
}
