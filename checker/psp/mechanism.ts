import type { Mechanism, Stage } from '../admission/stage';
import { choosingMechanism } from '../choice/mechanism';
import { choosingStage } from '../choice/stage';
import type { Cluster } from '../cluster/types';
import type { Namespace } from '../k8s/namespace';
import { deadlocks } from './deadlock';
import { driftOf, rancherConflicts } from './drift';
import { isPspOn } from './presence';
import { pspScheme } from './scheme';

const choosing = choosingMechanism(pspScheme);

/**
 * The plugin seems to be off. In case it is on, a denial that a change brings still counts. Its defaults do not, and
 * nor do today's denials, which would hide what another stage newly rejects.
 */
function cautiousStage(cluster: Cluster): (namespace: Namespace) => Stage {
  if (!cluster.base) return () => () => undefined;
  const stagesIn = [cluster.base, cluster].map((each) => choosingStage(pspScheme, each));
  return (namespace) => {
    const stages = stagesIn.map((stageIn) => stageIn(namespace));
    return (request) => {
      const [today, changed] = stages.map((stage) => stage(request));
      if (changed?.verdict !== 'denied') return undefined;
      return today?.verdict === 'allowed' || (changed.violations && !today?.violations) ? changed : undefined;
    };
  };
}

export const pspAdmission: Mechanism = {
  ...choosing,
  prepare: (cluster) => (isPspOn(cluster) ? choosing.prepare(cluster) : cautiousStage(cluster)),
  review: (today, changed) => [
    ...(isPspOn(today) ? choosing.review(today, changed) : []),
    ...deadlocks(today, changed),
    ...rancherConflicts(today, changed),
  ],
  describeCluster: (cluster) => ({ psp: { isOn: isPspOn(cluster), drift: driftOf(cluster) } }),
};
