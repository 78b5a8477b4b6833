// Which objects to ask for, where a capture wants only some of a kind.

import { type KindInfo, SERVICE } from '../k8s/kinds';
import { isLabelValue } from '../k8s/names';
import type { KubeObject } from '../k8s/objects';
import { type LabelSelector, requirementsOf } from '../k8s/selector';
import { SERVICE_LABELS } from '../kubewarden/service-labels';
import type { ParamRef } from '../vap/types';
import { pathOfGroup } from './discovery';

const PAGE_SIZE = 500;

export interface Query {
  kind: KindInfo;
  namespace?: string;
  name?: string;
  selector?: LabelSelector;
}

/** A single object is listed too: that finds it in every namespace, and needs no other verb. */
export function pathOfPage({ kind, namespace, name, selector }: Query, token?: string): string {
  const scope = kind.namespaced && namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  const parameters = Object.entries({
    limit: String(PAGE_SIZE),
    fieldSelector: name && `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`,
    labelSelector: selectorText(selector),
    continue: token,
  }).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `${pathOfGroup(kind)}${scope}/${kind.resource}?${new URLSearchParams(parameters)}`;
}

function selectorText(selector: LabelSelector | undefined): string {
  return requirementsOf(selector)
    .map(({ key, operator, values = [] }) => {
      if (operator === 'Exists') return key;
      return operator === 'DoesNotExist' ? `!${key}` : `${key} ${operator.toLowerCase()} (${values.join(',')})`;
    })
    .join(',');
}

export function paramsQuery(kind: KindInfo, { namespace, name, selector }: ParamRef): Query {
  return { kind, namespace, name, selector };
}

export function policyServerServices(servers: readonly KubeObject[]): Query[] {
  return Object.entries(SERVICE_LABELS).flatMap(([key, prefix]): Query[] => {
    const values = servers.map(({ metadata }) => prefix + metadata.name).filter(isLabelValue);
    return values.length > 0
      ? [{ kind: SERVICE, selector: { matchExpressions: [{ key, operator: 'In', values }] } }]
      : [];
  });
}
