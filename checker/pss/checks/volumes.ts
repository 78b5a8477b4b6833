import { type PodSpec, type Volume, volumeType } from '../../k8s/pod';
import { uniqueSorted } from '../../support/collections';
import { type Check, failure, type Offence, type Rule } from '../check';
import { named, namedUse } from '../wording';

export const RESTRICTED_VOLUME_TYPES: readonly string[] = [
  'configMap',
  'csi',
  'downwardAPI',
  'emptyDir',
  'ephemeral',
  'image',
  'persistentVolumeClaim',
  'projected',
  'secret',
];

function volumesWhere(
  spec: PodSpec,
  isForbidden: (volume: Volume) => boolean,
): { volumes: Volume[]; offences: Offence[] } {
  const volumes: Volume[] = [];
  const offences: Offence[] = [];
  spec.volumes?.forEach((volume, index) => {
    if (!isForbidden(volume)) return;
    volumes.push(volume);
    offences.push({
      field: `spec.volumes[${index}].${volumeType(volume)}`,
      value: volume.hostPath?.path ?? volume.name,
    });
  });
  return { volumes, offences };
}

const namesOf = (volumes: Volume[]): string[] => volumes.map(({ name }) => name);

const baseline: Rule = ({ spec }) => {
  const { volumes, offences } = volumesWhere(spec, (volume) => volume.hostPath !== undefined);
  return failure(offences, 'hostPath volumes', () => named('volume', namesOf(volumes)));
};

const restricted: Rule = ({ spec }) => {
  const { volumes, offences } = volumesWhere(spec, (volume) => !RESTRICTED_VOLUME_TYPES.includes(volumeType(volume)));
  return failure(
    offences,
    'restricted volume types',
    () =>
      `${namedUse('volume', namesOf(volumes))} ${named('restricted volume type', uniqueSorted(volumes.map(volumeType)))}`,
  );
};

export const hostPathVolumes: Check = {
  id: 'hostPathVolumes',
  level: 'baseline',
  revisions: [{ since: 0, rule: baseline }],
};

export const restrictedVolumes: Check = {
  id: 'restrictedVolumes',
  level: 'restricted',
  replaces: hostPathVolumes.id,
  revisions: [{ since: 0, rule: restricted }],
};
