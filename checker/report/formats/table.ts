import { groupBy } from '../../support/collections';
import { Page, type Style } from '../../support/terminal';
import { abridged, counted } from '../../support/text';
import type { ChangeReport, Finding, NamespaceReport, Report, Switch } from '../types';
import {
  acceptanceHint,
  capturesIn,
  describeException,
  describeExceptions,
  exceptionCode,
  describeChange,
  describeDrift,
  describeFieldChange,
  describeLevel,
  describeSnapshot,
  describeSummary,
  describeSwitch,
  describeViolation,
  isHeldBack,
  notesOn,
  rankedCauses,
  reasonsOf,
  workloadsIn,
} from '../wording';
import type { RenderOptions } from './index';

/** Up to this many workloads, each field at fault gets a line. */
const FEW_WORKLOADS = 8;
const NAMES_SHOWN = 20;
const WORKLOADS_SHOWN = 25;
const LONG_REPORT = 60;

export function renderTable(reports: readonly Report[], options: RenderOptions): string {
  return reports.map((report) => renderOne(report, options)).join('\n');
}

function renderOne(report: Report, { color, verbose }: RenderOptions): string {
  const page = new Page(color);
  const { namespaces, snapshot, change } = report;
  const headline = `${report.cluster === undefined ? '' : `${report.cluster}: `}${describeSummary(report)}`;
  page.line(headline, 0, 'bold').line(describeSnapshot(snapshot), 0, 'dim');
  for (const note of notesOn(report)) page.line(note, 0, 'dim');
  for (const gap of snapshot.gaps) page.line(`Incomplete snapshot: ${gap}.`, 0, 'yellow');
  if (change) addChange(page, change);

  const short = namespaces.map((each) => ({ ...each, workloads: each.workloads.filter(({ excepted }) => !excepted) })).filter(({ status, workloads }) => status !== 'exempt' && workloads.length > 0);
  const inDetail = verbose || short.reduce((sum, { workloads }) => sum + workloads.length, 0) <= FEW_WORKLOADS;
  if (short.length > 3) {
    page.heading('Causes, by the number of namespaces that each holds back');
    for (const cause of rankedCauses(short)) page.code(`${String(cause.namespaces).padStart(6)}  ${cause.reason}`);
  }
  const sections: [string, Style, NamespaceReport[]][] = [
    ['Violating', 'red', short.filter(({ status, system }) => status === 'violating' && !system)],
    [
      'Held back below their target',
      'yellow',
      short.filter((namespace) => isHeldBack(namespace) || namespace.status === 'unknown'),
    ],
    ['Violating system namespaces', 'yellow', short.filter(({ status, system }) => status === 'violating' && system)],
  ];
  for (const [title, style, members] of sections) {
    if (members.length > 0) page.heading(`${title} (${members.length})`, style);
    for (const namespace of members) addNamespace(page, namespace, inDetail);
  }
  const findings = [report, ...namespaces].flatMap((each) => each.findings);
  const having = (verdict: Finding['verdict']): Finding[] => findings.filter((finding) => finding.verdict === verdict);
  if (!change) addFindings(page, 'Rejected today by a policy', 'red', having('denied'), inDetail);
  addSharedFindings(page, 'Warned of by a policy', having('warned'), verbose);
  addSharedFindings(page, 'No verdict from a policy', having('unknown'), verbose);
  const excepted = namespaces.flatMap(({ name, exceptions }) => (exceptions ? [{ name, exceptions }] : []));
  if (excepted.length > 0) page.heading(`With exceptions (${excepted.length})`, 'green');
  for (const { name, exceptions } of excepted) {
    page.line(`${name}: ${describeExceptions(exceptions)}`, 2, exceptions.isEnforced ? 'bold' : 'red');
    for (const entry of exceptions.entries)
      page.line(describeException(entry), 4, entry.isExpired || entry.usedBy.length === 0 ? 'yellow' : undefined);
  }
  const drift = report.psp?.drift ?? [];
  if (drift.length > 0) page.heading(`PSP drift (${drift.length})`, 'yellow');
  for (const each of drift) page.line(describeDrift(each), 2);
  if (report.kubewarden) require('../../kubewarden/wording').addKubewarden(page, report.kubewarden, verbose);
  addOthers(page, report, verbose);

  if (!inDetail) page.gap().line('For each field, and the way out, add --namespace NAME or --verbose.', 0, 'dim');
  if (page.toString().split('\n', LONG_REPORT + 1).length > LONG_REPORT) {
    page.heading(headline);
    if (change) page.line(describeChange(change), 0, change.safe ? 'green' : 'red');
  }
  return page.toString();
}

function addNamespace(page: Page, namespace: NamespaceReport, inDetail: boolean): void {
  const { name, target, enforced, strictestPassing, workloads, workloadCount } = namespace;
  const standing = [
    `target ${target.level}`,
    ...(enforced.level === 'privileged' ? [] : [`enforces ${enforced.level}`]),
    ...(strictestPassing === 'baseline' && enforced.level !== 'baseline' ? ['passes baseline'] : []),
    ...(strictestPassing === 'privileged' ? ['fails baseline'] : []),
    `${workloads.length} of ${counted(workloadCount, 'workload')} in the way`,
  ];
  page.gap().line(`${name}  (${standing.join(', ')})`, 2, 'bold');
  for (const { kind, name, violations } of inDetail ? workloads : workloads.slice(0, WORKLOADS_SHOWN)) {
    if (!inDetail) page.line(`${kind} ${name}: ${reasonsOf(violations).join(', ')}`, 4);
    else {
      page.line(`${kind} ${name}`, 4);
      for (const violation of violations) page.line(`${violation.reason}: ${describeViolation(violation)}`, 6);
    }
  }
  const code = inDetail && exceptionCode(namespace);
  if (code) page.line('To admit these as they are, add this to its NamespaceSecurity, with your reasons:', 4, 'dim').code(code, 6);
  if (!inDetail && workloads.length > WORKLOADS_SHOWN)
    page.line(`and ${workloads.length - WORKLOADS_SHOWN} more`, 4, 'dim');
}

/** What stops a change, in full. */
export function describeBlockers(change: ChangeReport): string {
  const page = new Page().line(describeChange(change));
  addBlockers(page, change);
  return page.toString();
}

function addSwitches(page: Page, title: string, style: Style, switches: readonly Switch[]): void {
  if (switches.length > 0) page.heading(`${title} (${workloadsIn(switches)})`, style);
  for (const each of switches) {
    page.line(`${subjectOf(each)} ${describeSwitch(each)}`, 2);
    for (const change of each.changes) page.line(describeFieldChange(change), 4);
  }
}

function addBlockers(page: Page, change: ChangeReport): void {
  const { newlyRejected, undecided, problems } = change;
  addFindings(page, 'Newly rejected', 'red', newlyRejected, true);
  addSharedFindings(page, 'No longer known to be admitted', undecided, false, 'red');
  const hint = acceptanceHint(change);
  if (hint) page.line(hint, 2);
  addSwitches(page, 'Captured by another policy', 'red', capturesIn(change));
  if (problems.length > 0) page.heading(`Problems (${problems.length})`, 'red');
  for (const { subject, message } of problems) page.line(`${subject}: ${message}`, 2);
}

function addChange(page: Page, change: ChangeReport): void {
  page.heading(describeChange(change), change.safe ? 'green' : 'red');
  const moves = groupBy(change.levels, ({ from, to }) => `${describeLevel(from)} -> ${describeLevel(to)}`);
  for (const [move, group] of moves)
    page.line(
      `${move}: ${abridged(
        group.map(({ namespace }) => namespace),
        NAMES_SHOWN,
      )}`,
      2,
    );
  for (const { subject, message } of change.notes) page.line(`${subject}: ${message}`, 2);
  addBlockers(page, change);
  addSwitches(
    page,
    'Admitted in another way',
    'yellow',
    change.switches.filter(({ accepted }) => accepted),
  );
  addFindings(page, 'Rejected already', 'yellow', change.alreadyRejected, false);
  if (change.newlyAdmitted.length > 0) page.heading(`Newly admitted (${change.newlyAdmitted.length})`, 'green');
  for (const workload of change.newlyAdmitted) page.line(subjectOf(workload), 2);
}

function subjectOf({ namespace, kind, name }: Pick<Finding, 'namespace' | 'kind' | 'name'>): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

function addFindings(page: Page, title: string, style: Style, findings: readonly Finding[], inDetail: boolean): void {
  if (findings.length > 0) page.heading(`${title} (${workloadsIn(findings)})`, style);
  for (const finding of findings) {
    const { policy, message, violations } = finding;
    const subject = `${subjectOf(finding)}${policy && violations.length > 0 ? `, by ${policy}` : ''}`;
    if (violations.length === 0) page.line(`${subject}: ${message}`, 2);
    else if (!inDetail) page.line(`${subject}: ${reasonsOf(violations).join(', ')}`, 2);
    else {
      page.line(subject, 2);
      for (const violation of violations) page.line(`${violation.reason}: ${describeViolation(violation)}`, 4);
    }
  }
}

/** Findings of which many say the same. */
function addSharedFindings(page: Page, title: string, findings: readonly Finding[], verbose?: boolean, style: Style = 'yellow'): void {
  if (findings.length > 0) page.heading(`${title} (${workloadsIn(findings)})`, style);
  for (const [message, group] of groupBy(findings, (finding) => finding.message)) {
    page.line(message, 2).line(abridged(group.map(subjectOf), verbose ? group.length : 5), 4, 'dim');
  }
}

function addOthers(page: Page, { namespaces, snapshot }: Report, verbose?: boolean): void {
  const names = (some: NamespaceReport[]): string =>
    abridged(
      some.map(({ name }) => name),
      verbose ? some.length : NAMES_SHOWN,
    );
  const unknown = namespaces.filter(({ status }) => status === 'unknown');
  if (unknown.length > 0) page.heading(`Unknown (${unknown.length})`, 'yellow');
  const causeOf = ({ unknowns }: NamespaceReport): string =>
    snapshot.gaps.length > 0 ? 'the snapshot is incomplete' : abridged(unknowns, 3);
  for (const [cause, group] of groupBy(unknown, causeOf)) page.line(`${names(group)}: ${cause}`, 2);

  for (const [status, title] of [
    ['ready', 'Ready to enforce'],
    ['enforced', 'Enforced'],
    ['exempt', 'Exempt'],
  ] as const) {
    const members = namespaces.filter((namespace) => namespace.status === status && !isHeldBack(namespace) && !namespace.exceptions);
    if (members.length > 0) page.heading(`${title} (${members.length})`, 'green');
    const byLevel = groupBy(members, ({ target, enforced }) => (status === 'ready' ? target : enforced).level);
    for (const [level, group] of byLevel)
      page.line(status === 'exempt' ? names(group) : `${level}: ${names(group)}`, 2);
  }
}
