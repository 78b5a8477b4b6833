import { podsec, sideBySide, timed } from '../measure';
import { createEach, objectsIn, requestEach, serverWith } from '../server';
import { type Scenario, USUAL } from '../workshop';

/** The usual way to find violating namespaces: a dry run of the enforce label on each. */
export const dryRun: Scenario = async (workshop) => {
  const dump = workshop.dump(USUAL);
  const objects = objectsIn(dump);
  const cluster = await serverWith(objects);
  if (!cluster) return [];
  try {
    const pods = objects.filter(({ kind }) => kind === 'Pod');
    await createEach(cluster, pods, ({ metadata }) => `/api/v1/namespaces/${metadata.namespace}/pods`);
    const namespaces = objects.filter(({ kind }) => kind === 'Namespace');
    let violating = 0;
    const sweep = async (): Promise<void> => {
      const responses = await requestEach(namespaces, ({ metadata: { name, labels } }) => {
        const enforce = labels?.['pod-security.kubernetes.io/warn'] ?? 'restricted';
        const patch = { metadata: { labels: { 'pod-security.kubernetes.io/enforce': enforce } } };
        return cluster.request('PATCH', `/api/v1/namespaces/${name}?dryRun=All`, patch);
      });
      violating = responses.filter(({ warnings }) => warnings.length > 0).length;
    };
    const times = await sideBySide(
      { sweep: () => timed(sweep), check: podsec('check', workshop.snapshot(dump)) },
      workshop.settings.rounds,
    );
    console.error(`The server's dry run finds ${violating} violating namespaces.`);
    return [
      {
        what: 'check, its snapshot',
        measured: times.check,
        against: "a server's dry run of each namespace",
        reference: times.sweep,
      },
    ];
  } finally {
    await cluster.stop();
  }
};
