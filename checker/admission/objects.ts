// Runs a validator over everything but pods: controllers, what they make on the way, and any other object.

import { resourceOf } from '../cluster/resources';
import type { Cluster } from '../cluster/types';
import { CLAIM, CONTROLLER_REVISION, KINDS, KNOWN_KINDS, type Resource } from '../k8s/kinds';
import type { Namespace } from '../k8s/namespace';
import { groupKind, identityOf, type KubeObject, type Manifest, type ObjectRef, refOf } from '../k8s/objects';
import { controllerSubjects, objectSubject, prerequisiteSubjects, type Subject } from '../stored';
import { groupBy, uniqueBy } from '../support/collections';
import { topOf } from '../workloads/join';
import type { Workload } from '../workloads/types';
import type { Judgement } from './stage';
import type { Validator } from './validators';

const OPERATIONS = ['CREATE', 'UPDATE'] as const;

export function objectJudge(
  stage: string,
  cluster: Cluster,
  validator: Validator,
): (namespace: Namespace | undefined) => Judgement[] {
  const matched = ({ namespaces, objects }: Cluster): KubeObject[] =>
    [[...namespaces.values()], ...objects.values()]
      .filter(([first]) => first && validator.mayMatch(resourceOf(cluster, first)))
      .flat();
  const stored = new Map(matched(cluster.base ?? cluster).map((object) => [identityOf(object), object]));
  const byNamespace = groupBy(matched(cluster), ({ metadata }) => metadata.namespace);

  const matchesAny = (...kinds: Resource[]): boolean => kinds.some((kind) => validator.mayMatch(kind));
  const matchesIntermediates = matchesAny(KINDS.replicaSet, KINDS.replicationController, KINDS.job);
  const matchesPrerequisites = matchesAny(CLAIM, CONTROLLER_REVISION);
  const subjectsOf = (workload: Workload): Subject[] => {
    const known = KNOWN_KINDS.get(groupKind(workload.object));
    return [
      ...(matchesIntermediates || !known || validator.mayMatch(known) ? controllerSubjects(workload) : []),
      ...(matchesPrerequisites ? prerequisiteSubjects(workload) : []),
    ];
  };

  return (namespace) => {
    const name = namespace?.metadata.name;
    const rule = validator.in(namespace);
    // An object that exists is updated, and created again after a deletion or on a new cluster.
    const judge = (
      subject: Subject,
      ref: ObjectRef,
      identity: string,
      mayBeUpdated: boolean,
      { isIncidental = false, isEdited = false },
    ): Judgement[] => {
      const onCreation = rule(subject, 'CREATE');
      const onUpdate = !mayBeUpdated ? [] : validator.mindsUpdates ? rule(subject, 'UPDATE') : onCreation;
      const rulings = { CREATE: onCreation, UPDATE: onUpdate };
      return uniqueBy([...onCreation, ...onUpdate], ({ message }) => message).map(
        ({ isChanged, isAdvisory, ...ruling }) => ({
          identity,
          operations: OPERATIONS.filter((each) => rulings[each].some(({ message }) => message === ruling.message)),
          isChanged: isChanged || isEdited,
          isAdvisory,
          isIncidental,
          finding: { ...ref, stage, ...ruling, violations: [] },
        }),
      );
    };
    const controllers = (cluster.workloads.get(name ?? '') ?? []).flatMap((workload) =>
      subjectsOf(workload)
        .filter(({ resource }) => validator.mayMatch(resource))
        .flatMap((subject) =>
          judge(
            subject,
            { namespace: name, ...topOf(workload) },
            `${identityOf(workload.object)} ${subject.resource.resource}`,
            true,
            workload,
          ),
        ),
    );
    const others = (byNamespace.get(name) ?? []).flatMap((object) => {
      const twin = stored.get(identityOf(object));
      // A Namespace's manifest is merged into the stored one, of which a part was dropped.
      const isMerged = twin !== undefined && groupKind(object) === 'Namespace';
      const resource = resourceOf(cluster, object);
      const subject = objectSubject(object as Manifest, resource, twin !== object && !isMerged);
      // Policies commonly guard a namespace's labels against change, and changing them is what we do.
      if (isMerged) subject.oldObject = objectSubject(twin as Manifest, resource, false).object;
      return judge(subject, refOf(object), identityOf(object), twin !== undefined, {
        isIncidental: twin === undefined,
      });
    });
    return [...controllers, ...others];
  };
}
