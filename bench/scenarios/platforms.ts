import type { Platform } from '../clusters/generate';
import { OPENSHIFT } from '../clusters/openshift';
import { PSP } from '../clusters/psp';
import { podsec, sideBySide } from '../measure';
import { type Row, type Scenario, TEN_TIMES, USUAL, type Workshop } from '../workshop';

async function againstPlain(workshop: Workshop, platform: Platform, title: string, ...flags: string[]): Promise<Row[]> {
  const [plain, dump] = [workshop.dump(USUAL), workshop.dump({ ...USUAL, platform })];
  const times = await sideBySide(
    {
      plain: podsec('check', plain),
      dump: podsec('check', dump, ...flags),
      plainSnapshot: podsec('check', workshop.snapshot(plain)),
      snapshot: podsec('check', workshop.snapshot(dump), ...flags),
    },
    workshop.settings.rounds,
  );
  const goal = { against: 'the same on plain Kubernetes', goal: 2 };
  return [
    { what: `check, 15,000-pod ${title} dump`, measured: times.dump, reference: times.plain, ...goal },
    { what: 'check, its snapshot', measured: times.snapshot, reference: times.plainSnapshot, ...goal },
  ];
}

export const openshift: Scenario = async (workshop) => {
  const rows = await againstPlain(workshop, OPENSHIFT, 'OpenShift');
  const check = (size: typeof USUAL): string[] => podsec('check', workshop.dump({ ...size, platform: OPENSHIFT }));
  const times = await sideBySide(
    { usual: check(USUAL), large: check(TEN_TIMES) },
    Math.min(3, workshop.settings.rounds),
  );
  const reference = { against: 'check, 15,000 pods', reference: times.usual, goal: 11 };
  return [...rows, { what: 'check, 150,000-pod OpenShift dump', measured: times.large, ...reference }];
};

export const psp: Scenario = (workshop) => againstPlain(workshop, PSP, 'PSP', '--kube-version', 'v1.24');
