# What runs on the example cluster "legacy": Kubernetes 1.24 under Rancher, with PodSecurityPolicy admission on.
# `npm run snapshots` turns this into ../legacy.json.
apiVersion: v1
kind: Node
metadata: { name: worker-1 }
---
# The hand-made policy in force today, for every service account. It fills in what pods leave out.
apiVersion: policy/v1beta1
kind: PodSecurityPolicy
metadata:
  name: site-defaults
  annotations:
    seccomp.security.alpha.kubernetes.io/allowedProfileNames: runtime/default
    seccomp.security.alpha.kubernetes.io/defaultProfileName: runtime/default
spec:
  allowPrivilegeEscalation: false
  requiredDropCapabilities: [ALL]
  runAsUser: { rule: MustRunAsNonRoot }
  seLinux: { rule: RunAsAny }
  fsGroup: { rule: RunAsAny }
  supplementalGroups: { rule: RunAsAny }
  volumes: [configMap, downwardAPI, emptyDir, persistentVolumeClaim, projected, secret]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: site-defaults }
rules: [{ apiGroups: [policy], resources: [podsecuritypolicies], resourceNames: [site-defaults], verbs: [use] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: site-defaults }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: site-defaults }
subjects: [{ apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:serviceaccounts" }]
---
# billing states what restricted asks for.
apiVersion: v1
kind: Namespace
metadata:
  name: billing
  annotations: { field.cattle.io/projectId: "c-7x2kq:p-apps1" }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: invoices, namespace: billing }
spec:
  selector: { matchLabels: { app: invoices } }
  template:
    metadata: { labels: { app: invoices } }
    spec:
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: api
          image: registry.example.com/billing/invoices:8.1.2
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
---
# intranet has no security context. Its pods meet restricted only through the policy's defaults.
apiVersion: v1
kind: Namespace
metadata:
  name: intranet
  annotations: { field.cattle.io/projectId: "c-7x2kq:p-apps1" }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: wiki, namespace: intranet }
spec:
  selector: { matchLabels: { app: wiki } }
  template:
    metadata: { labels: { app: wiki } }
    spec:
      containers: [{ name: wiki, image: "registry.example.com/intranet/wiki:1.39.0" }]
---
# logging's DaemonSet reads the host's logs. It has no pods yet: no policy admits them until main.ts grants one.
apiVersion: v1
kind: Namespace
metadata:
  name: logging
  annotations: { field.cattle.io/projectId: "c-7x2kq:p-infra" }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: shipper, namespace: logging }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: shipper, namespace: logging }
spec:
  selector: { matchLabels: { app: shipper } }
  template:
    metadata: { labels: { app: shipper } }
    spec:
      serviceAccountName: shipper
      containers:
        - name: shipper
          image: registry.example.com/logging/shipper:2.2.1
          securityContext: { runAsUser: 0 }
          volumeMounts: [{ name: logs, mountPath: /var/log, readOnly: true }]
      volumes: [{ name: logs, hostPath: { path: /var/log } }]
