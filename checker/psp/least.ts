import { Needs, rangesOf } from '../constraints/needs';
import type { StringMap } from '../k8s/objects';
import { APPARMOR_ANNOTATION_PREFIX, type Pod } from '../k8s/pod';
import { sortedBy, uniqueSorted } from '../support/collections';
import { omitEmpty } from '../support/omit-empty';
import { PSP_DIALECT } from './rules';
import {
  APPARMOR_ALLOWED,
  type PspGroupStrategy,
  type PspSpec,
  type PspUserStrategy,
  type PspVolume,
  SECCOMP_ALLOWED,
  SECCOMP_DEFAULT,
} from './types';

const RUNTIME_DEFAULT = 'runtime/default';

/** A container that states neither a UID nor `runAsNonRoot` runs as its image says, which may be as root. */
function userStrategy(needs: Needs): PspUserStrategy {
  const [uids, nonRoot] = [needs.effective('runAsUser'), needs.effective('runAsNonRoot')];
  if (uids.length > 0 && uids.every((uid) => uid !== undefined)) return { rule: 'MustRunAs', ranges: rangesOf(uids) };
  const isNonRoot = uids.every((uid, index) => uid !== 0 && (nonRoot[index] ?? uid !== undefined));
  return { rule: isNonRoot ? 'MustRunAsNonRoot' : 'RunAsAny' };
}

/** `MayRunAs` fills in nothing. It needs a range, so where no pod names a group, it rules out only the root group. */
function groupStrategy(ids: readonly (number | undefined)[]): PspGroupStrategy {
  const ranges = rangesOf(ids.filter((id) => id !== undefined));
  return { rule: 'MayRunAs', ranges: ranges.length > 0 ? ranges : [{ min: 1, max: 65_535 }] };
}

function foldersAbove(path: string): string[] {
  return Array.from(path.matchAll(/\/(?=.)/g), ({ index }) => path.slice(0, index) || '/');
}

function hostPaths({ pods }: Needs): NonNullable<PspSpec['allowedHostPaths']> {
  const isReadOnly = new Map<string, boolean>();
  for (const { spec, containers } of pods) {
    const mounts = containers.flatMap(({ container }) => container.volumeMounts ?? []);
    const written = new Set(mounts.filter(({ readOnly }) => !readOnly).map(({ name }) => name));
    for (const { name, hostPath } of spec.volumes ?? []) {
      const path = hostPath?.path?.replace(/(?<=.)\/$/, '');
      if (path) isReadOnly.set(path, (isReadOnly.get(path) ?? true) && !written.has(name));
    }
  }
  const isCovered = (path: string, readOnly: boolean): boolean =>
    foldersAbove(path).some((folder) => isReadOnly.has(folder) && (readOnly || !isReadOnly.get(folder)));
  return sortedBy(isReadOnly, ([path]) => path)
    .filter(([path, readOnly]) => !isCovered(path, readOnly))
    .map(([pathPrefix, readOnly]) => omitEmpty({ pathPrefix, readOnly }));
}

/** A list would demand a profile, and a node without AppArmor runs no pod that has one. So all must name theirs. */
function appArmorAnnotations({ pods }: Needs): StringMap {
  const profiles = pods.flatMap(({ annotations, containers }) =>
    containers.map(({ container }) => annotations[APPARMOR_ANNOTATION_PREFIX + container.name] ?? ''),
  );
  return profiles.length > 0 && !profiles.includes('') ? { [APPARMOR_ALLOWED]: uniqueSorted(profiles).join(',') } : {};
}

/** The tightest PodSecurityPolicy that admits all these pods, as submitted, without changing who they run as. */
export function leastPsp(pods: readonly Pod[]): { spec: PspSpec; annotations: StringMap } {
  const needs = new Needs(pods, PSP_DIALECT);
  const seLinuxOptions = needs.sharedSeLinuxOptions;
  const procMounts = uniqueSorted(needs.contexts.map(({ procMount = 'Default' }) => procMount));
  const runtimeClasses = uniqueSorted(pods.flatMap(({ spec }) => spec.runtimeClassName ?? []));
  const contexts = pods.map(({ spec }) => spec.securityContext ?? {});
  const spec: PspSpec = {
    ...needs.commonFields,
    privileged: needs.privileged,
    hostIPC: needs.uses('hostIPC'),
    hostNetwork: needs.uses('hostNetwork'),
    hostPID: needs.uses('hostPID'),
    volumes: needs.volumeTypes as PspVolume[],
    ...omitEmpty({
      hostPorts: rangesOf(needs.hostPorts),
      allowedHostPaths: hostPaths(needs),
      allowedCSIDrivers: uniqueSorted(needs.volumes.flatMap(({ csi }) => csi?.driver ?? [])).map((name) => ({ name })),
      allowedProcMountTypes: (procMounts.includes('Unmasked') ? procMounts : []) as PspSpec['allowedProcMountTypes'],
    }),
    runAsUser: userStrategy(needs),
    runAsGroup: groupStrategy(needs.effective('runAsGroup')),
    fsGroup: groupStrategy(contexts.map(({ fsGroup }) => fsGroup)),
    supplementalGroups: groupStrategy(contexts.flatMap(({ supplementalGroups = [] }) => supplementalGroups)),
    // Empty options leave the choice of a label to the runtime, and refuse any other.
    seLinux:
      seLinuxOptions || needs.seLinuxOptions.length === 0
        ? { rule: 'MustRunAs', seLinuxOptions: seLinuxOptions ?? {} }
        : { rule: 'RunAsAny' },
    ...(runtimeClasses.length > 0 && { runtimeClass: { allowedRuntimeClassNames: runtimeClasses } }),
  };
  const annotations = {
    [SECCOMP_ALLOWED]: uniqueSorted([RUNTIME_DEFAULT, ...needs.seccompProfiles]).join(','),
    // Without a default, a list refuses each pod that names no profile.
    [SECCOMP_DEFAULT]: RUNTIME_DEFAULT,
    ...appArmorAnnotations(needs),
  };
  return { spec, annotations };
}
