export type { BuiltInTemplate } from './built-ins';
export { PodSecurityPolicyTemplate, type PodSecurityPolicyTemplateProps } from './template';
