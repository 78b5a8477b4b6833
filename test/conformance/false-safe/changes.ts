// Random code for a chart. Each piece has a key, so that a later version of the code can replace it or drop it.
import { ApiObject } from 'cdk8s';
import {
  type ClusterSecurity,
  NamespaceSecurity,
  PodSecurityPolicyTemplate,
  RancherProjects,
  ValidatingAdmissionPolicy,
  ValidatingAdmissionPolicyBinding,
} from '../../../constructs';
import { bindingSpecOf, grantOf, paramsOf, policySpecOf, pspOf } from './policies';
import { ACCOUNTS, EDITABLE_KINDS, edited, workloadOf } from './workloads';
import { keyOf, type World } from './world';

type Piece = [key: string, declare: (chart: ClusterSecurity) => unknown];
export type Code = Map<Piece[0], Piece[1]>;
type Maker = (world: World, namespace: string) => Piece | undefined;

const plain = (object: any): Piece => [keyOf(object), (chart) => new ApiObject(chart, keyOf(object), object)];

const ALLOWANCES = [
  { root: true, privilegeEscalation: true, defaultCapabilities: true, noSeccompProfile: true },
  { hostPaths: [{ path: '/var/log' }] },
  { hostNetwork: true, hostPorts: [8080] },
  { privileged: true, capabilities: ['NET_ADMIN'] },
];

const stated: Maker = ({ dice, versions, usesPsps }, namespace) => {
  const exception = () => ({
    serviceAccount: dice.pick(ACCOUNTS),
    allow: dice.pick(ALLOWANCES),
    container: dice.maybe(usesPsps ? 0 : 0.3, ['app']),
    reason: 'It needs this',
  });
  const level = dice.pick(['privileged', 'baseline', 'baseline', 'restricted', 'restricted'] as const);
  const props: any = {
    level,
    version: dice.maybe(0.4, versions),
    stage: dice.maybe(0.15, ['observe']),
    labels: dice.maybe(0.4, [{ env: 'prod' }, { env: 'dev' }]),
    exceptions: dice.times(level === 'privileged' ? [0] : usesPsps ? [0, 0, 0, 0, 1] : [0, 0, 1, 2], exception),
  };
  return [namespace, (chart) => new NamespaceSecurity(chart, namespace, props)];
};

const adopted: Maker = ({ dice, id }, namespace) => {
  const options: any = {
    ...dice.pick([{ names: [namespace] }, { matching: `${id}-*` }, { selector: { matchLabels: { seed: id } } }]),
    target: dice.maybe(0.5, ['baseline', 'restricted']),
    stage: dice.maybe(0.15, ['observe']),
  };
  return ['adoption', (chart) => chart.adoptNamespaces(options)];
};

const workload: Maker = ({ dice, workloads, roughness }, namespace) => {
  const live = dice.maybe(
    0.8,
    [...workloads.values()].filter(({ kind }) => EDITABLE_KINDS.includes(kind)),
  );
  if (live) return plain(dice.chance(0.4) ? live : edited(dice, live, roughness));
  const fresh = workloadOf(dice, dice.pick(EDITABLE_KINDS), 'new', namespace, roughness);
  return workloads.has(keyOf(fresh)) ? undefined : plain(fresh);
};

const account: Maker = ({ dice, account }, namespace) =>
  plain(account(dice.pick(['agent', 'tokenless']), namespace, dice.chance(0.5)));

const policy: Maker = ({ dice, id, namespaces }) => {
  const [name, takesParams] = [`${id}-${dice.pick(['new-0', 'new-1', 'old-0'])}`, dice.chance(0.4)];
  const [spec, options] = [policySpecOf(dice, id, takesParams), bindingSpecOf(dice, namespaces, takesParams)];
  return [name, (chart) => new ValidatingAdmissionPolicy(chart, name, spec).bind(options)];
};

const binding: Maker = ({ dice, id, namespaces, policies: [old] }) => {
  if (!old) return undefined;
  const props = {
    policyName: old.metadata.name,
    ...bindingSpecOf(dice, namespaces, 'paramKind' in old.spec && old.spec.paramKind),
  };
  return ['binding', (chart) => new ValidatingAdmissionPolicyBinding(chart, `${id}-extra`, props)];
};

const params: Maker = ({ dice }, namespace) => plain(paramsOf(dice, namespace));

function templateProps({ dice }: World): any {
  const { spec, metadata } = JSON.parse(JSON.stringify(pspOf(dice, '')));
  const custom = { builtIn: 'restricted', spec, annotations: metadata.annotations };
  return dice.pick([{}, { builtIn: 'unrestricted' }, custom, custom]);
}

function granteeOf({ dice, user }: World, namespace: string): any {
  const account = { serviceAccount: dice.pick(ACCOUNTS), namespace };
  return dice.pick([account, account, { allServiceAccountsIn: namespace }, { user }]);
}

const template: Maker = (world, namespace) => {
  const name = `${world.id}-${world.dice.pick(['a', 'n'])}`;
  const [props, grantee] = [templateProps(world), granteeOf(world, namespace)];
  return [name, (chart) => new PodSecurityPolicyTemplate(chart, name, props).grantUse(grantee, { namespace })];
};

const grant: Maker = (world, namespace) => {
  const [name, grantee] = [world.dice.pick(world.psps), granteeOf(world, namespace)];
  return [
    name,
    (chart) => PodSecurityPolicyTemplate.fromPolicyName(chart, name, name).grantUse(grantee, { namespace }),
  ];
};

const projects: Maker = (world) => {
  const all = ['one', 'two'].map((name) => [`c-${world.id}:p-${name}`, name, templateProps(world)]);
  return [
    'projects',
    (chart) => {
      const templates = all.map(([id, name, props]) => [id, new PodSecurityPolicyTemplate(chart, name, props)]);
      return new RancherProjects(chart, 'projects', { projects: Object.fromEntries(templates) });
    },
  ];
};

const editedPsp: Maker = ({ dice, psps }) => plain(pspOf(dice, dice.pick(psps)));

/** Takes over a live binding, as it is or with another subject. A later version may then prune it. */
const rebound: Maker = ({ dice, grants, user }, namespace) => {
  const live = dice.pick(grants.filter(({ kind }) => kind === 'RoleBinding'));
  const subjects = grantOf(dice, '', '', live?.metadata.namespace ?? namespace, user)[1].subjects;
  return live && plain(dice.chance(0.5) ? live : { ...live, subjects });
};

const COMMON = [stated, stated, stated, adopted, adopted, workload, workload, account];
const WITH_POLICIES = [...COMMON, policy, policy, policy, binding, params, params];
const WITH_PSPS = [...COMMON, template, template, grant, projects, editedPsp, rebound, rebound];

export function nextCode(world: World, last: Code): Code {
  const { dice, namespaces, usesPsps } = world;
  const kept = [...last].filter(() => dice.chance(0.6));
  const added = dice.times(last.size > 0 ? [0, 1, 2] : [2, 3, 4], () =>
    dice.pick(usesPsps ? WITH_PSPS : WITH_POLICIES)(world, dice.pick(namespaces)),
  );
  return new Map([...kept, ...added.filter((piece) => piece !== undefined)]);
}
