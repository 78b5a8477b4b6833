import type { Mechanism } from '../admission/stage';
import { whyAccessUnknown } from '../rbac';
import { abridged } from '../support/text';
import { withSubmittedPods } from './restore';
import type { Scheme } from './scheme';
import { choosingStage } from './stage';
import { switchesIn } from './switches';
import { editedObjects, tightenedObjects } from './tightening';

type Choosing = Mechanism & Required<Pick<Mechanism, 'restore' | 'tightened' | 'review'>>;

export function choosingMechanism(scheme: Scheme): Choosing {
  return {
    id: scheme.id,
    prepare: (cluster) => choosingStage(scheme, cluster),
    restore: (cluster) => withSubmittedPods(scheme, cluster),
    tightened: (today, changed) => tightenedObjects(scheme, today, changed),
    switches: (...given) => switchesIn(scheme, ...given),
    review(today, changed) {
      const missing = whyAccessUnknown(changed, scheme.id);
      const edited = missing ? editedObjects(scheme, today, changed) : [];
      return edited.length > 0
        ? [{ subject: abridged(edited, 3), message: `cannot be judged: ${missing}`, blocks: true }]
        : [];
    },
  };
}
