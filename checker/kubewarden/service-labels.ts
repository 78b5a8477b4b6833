import { isRecord, type KubeObject } from '../k8s/objects';

/** The label of a policy server's Service and the start of its value, in Kubewarden today and before. */
export const SERVICE_LABELS = { 'app.kubernetes.io/instance': 'policy-server-', app: 'kubewarden-policy-server-' };

/** The PolicyServer that a Service's labels name. The Service may be malformed. */
export function serverOfService({ metadata }: KubeObject): string | undefined {
  for (const [key, prefix] of isRecord(metadata?.labels) ? Object.entries(SERVICE_LABELS) : []) {
    const value = metadata.labels?.[key];
    if (typeof value === 'string' && value.startsWith(prefix)) return value.slice(prefix.length);
  }
  return undefined;
}
