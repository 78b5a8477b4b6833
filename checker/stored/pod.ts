import type { Fields } from '../allow-list/shape';
import { Unknown } from '../cel/unknown';
import { BUILT_IN_CONTROLLERS, KINDS, keyOf } from '../k8s/kinds';
import { groupKind } from '../k8s/objects';
import { mapContainers, type Pod, type PodSpec, serviceAccountOf } from '../k8s/pod';
import { DEFAULT_TOLERATIONS } from '../workloads/as-template';
import { valueAt } from '../workloads/from-object';
import type { Controller, Workload } from '../workloads/types';
import type { Variant } from '../workloads/variants';
import { JOB_LABELS } from './controller-forms';
import { type Hidden, mayBeSet, partial, present } from './form';
import { ANY_REPLICA_LABEL, GENERATED, replicaLabels } from './metadata';
import { nameOf } from './object';
import { pod as podForm } from './pod-forms';
import { type Subject, subjectOf } from './subject';

interface Additions {
  labels: Hidden;
  metadata?: Fields;
  spec?: Fields;
}

const byController = (key: string): Unknown => present(`the pod's controller sets ${key}`);
const JOB: Additions = { labels: replicaLabels(JOB_LABELS), metadata: { finalizers: byController('finalizers') } };

/** What each kind of controller adds to its template, by `groupKind`. */
const ADDITIONS = new Map<string, Additions>([
  [keyOf(KINDS.deployment), { labels: replicaLabels(['pod-template-hash']) }],
  [keyOf(KINDS.job), JOB],
  [keyOf(KINDS.cronJob), JOB],
  [
    keyOf(KINDS.daemonSet),
    {
      labels: replicaLabels(['controller-revision-hash', 'pod-template-generation']),
      spec: { tolerations: byController('tolerations'), affinity: byController('affinity') },
    },
  ],
  [
    keyOf(KINDS.statefulSet),
    {
      labels: replicaLabels(['controller-revision-hash', 'statefulset.kubernetes.io/pod-name']),
      spec: { hostname: byController('hostname'), subdomain: new Unknown("the pod's controller sets subdomain") },
    },
  ],
]);

const BY_CUSTOM_CONTROLLER = new Unknown("the pod's controller may add labels");
const INDEX = byController('the completion index');

/** These come from the service account, a default PriorityClass and the RuntimeClass, which a snapshot lacks. */
const FROM_CLUSTER = mayBeSet('imagePullSecrets priorityClassName');
const FROM_RUNTIME_CLASS = mayBeSet('nodeSelector overhead tolerations');

function withDefaultTolerations({ tolerations = [] }: PodSpec): unknown[] {
  const isTolerated = (taint: { key: string; effect: string }): boolean =>
    tolerations.some(({ key, effect }) => (!key || key === taint.key) && (!effect || effect === taint.effect));
  return [...tolerations, ...DEFAULT_TOLERATIONS.filter((taint) => !isTolerated(taint))];
}

function isIndexed({ spec }: Controller): boolean {
  return valueAt(spec?.jobTemplate?.spec ?? spec, ['completionMode']) === 'Indexed';
}

function specOf({ object, runsTemplate }: Workload, variant: Variant, given: PodSpec): Fields {
  const spec: Fields = {
    ...(isIndexed(object) ? mapContainers(given, (container) => ({ ...container, env: INDEX })) : given),
    serviceAccountName: serviceAccountOf(given),
    tolerations: withDefaultTolerations(given),
    // They are added to a pod that runs already.
    ephemeralContainers: undefined,
  };
  if (isIndexed(object)) spec.hostname ||= INDEX;
  if (variant.origin === 'pod' || runsTemplate) return spec;
  for (const key in FROM_CLUSTER) spec[key] ||= FROM_CLUSTER[key];
  return given.runtimeClassName ? Object.assign(spec, FROM_RUNTIME_CLASS) : spec;
}

function metadataOf({ object, isProposed }: Workload, variant: Variant, { metadata }: Pod): Fields {
  const kind = groupKind(object);
  if (kind === 'Pod') {
    const labels = metadata?.labels && !isProposed ? partial(metadata.labels, ANY_REPLICA_LABEL) : metadata?.labels;
    return { ...metadata, name: nameOf(object), labels };
  }
  const additions = ADDITIONS.get(kind);
  const addsOthers = kind === keyOf(KINDS.deploymentConfig) || !BUILT_IN_CONTROLLERS.has(kind);
  const hidden =
    addsOthers && variant.origin === 'template' && !ADDITIONS.has(kind)
      ? () => BY_CUSTOM_CONTROLLER
      : ANY_REPLICA_LABEL;
  const made: Fields = { ...metadata, ...GENERATED, ...additions?.metadata };
  made.labels = partial(metadata?.labels, additions?.labels ?? hidden);
  if (isIndexed(object))
    made.annotations = { ...metadata?.annotations, 'batch.kubernetes.io/job-completion-index': INDEX };
  return made;
}

/** The pod that a workload will create. `pod` is the variant's, as the earlier stages of admission left it. */
export function podSubject(workload: Workload, variant: Variant, pod: Pod, namespace: string): Subject {
  const isProposed = workload.isProposed === true;
  const data = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: Object.assign(metadataOf(workload, variant, pod), { namespace }),
    spec: Object.assign(specOf(workload, variant, pod.spec), ADDITIONS.get(groupKind(workload.object))?.spec),
  };
  // A proposed workload's other variants have parts that come from the snapshot.
  const isReduced = !isProposed || variant.text !== workload.template;
  return subjectOf(data, podForm, { isReduced, isBuiltIn: true }, { resource: KINDS.pod, role: 'pod', isProposed });
}
