import { App } from 'cdk8s';
import {
  ClusterSecurity,
  NamespaceSecurity,
  PodSecurityPolicyTemplate,
  RancherProjects,
  SecurityContextConstraints,
  UpdatePsaGrant,
  ValidatingAdmissionPolicy,
} from './constructs';

const app = new App();

// Current Kubernetes: computed levels, stated levels, an exception, and an admission policy that warns.
const prod = new ClusterSecurity(app, 'prod', { snapshot: 'snapshots/prod.json', kubeVersion: 'v1.34' });
prod.adoptNamespaces({ matching: 'team-*' });
new NamespaceSecurity(prod, 'payments', { level: 'restricted' });
new NamespaceSecurity(prod, 'backups', {
  level: 'restricted',
  exceptions: [
    {
      serviceAccount: 'agent',
      allow: { hostPaths: [{ path: '/var/lib/data' }] },
      reason: 'Reads the data it backs up',
    },
  ],
});
new ValidatingAdmissionPolicy(prod, 'own-registry', {
  matchConstraints: {
    resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
  },
  validations: [
    {
      expression: "object.spec.containers.all(c, c.image.startsWith('registry.example.com/'))",
      message: 'images must come from registry.example.com',
    },
  ],
}).bind();

// OpenShift: an SCC for the one service account that needs the host.
const openshift = new ClusterSecurity(app, 'openshift', { snapshot: 'snapshots/openshift.json', kubeVersion: 'v1.34' });
new NamespaceSecurity(openshift, 'orders', { level: 'restricted' });
new NamespaceSecurity(openshift, 'storage-operator', { level: 'privileged' });
new SecurityContextConstraints(openshift, 'storage-node-plugin', { preset: 'privileged' }).grantUse({
  serviceAccount: 'node-plugin',
  namespace: 'storage-operator',
});

// Kubernetes 1.24 under Rancher: a PodSecurityPolicy for each project, and the first namespace on enforce labels.
const legacy = new ClusterSecurity(app, 'legacy', { snapshot: 'snapshots/legacy.json', kubeVersion: 'v1.24' });
const logReader = new PodSecurityPolicyTemplate(legacy, 'log-reader', {
  spec: {
    runAsUser: { rule: 'RunAsAny' },
    volumes: ['hostPath', 'projected'],
    allowedHostPaths: [{ pathPrefix: '/var/log', readOnly: true }],
  },
});
new RancherProjects(legacy, 'projects', {
  projects: { 'c-7x2kq:p-infra': logReader },
  defaultTemplate: new PodSecurityPolicyTemplate(legacy, 'standard'),
});
new UpdatePsaGrant(legacy, 'argocd', { grantee: { serviceAccount: 'argocd-manager', namespace: 'kube-system' } });
new NamespaceSecurity(legacy, 'billing', { level: 'restricted' });

app.synth();
