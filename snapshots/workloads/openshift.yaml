# What runs on the example cluster "openshift". `npm run snapshots` turns this into ../openshift.json.
# The server is plain Kubernetes with the SCC kind installed. Nothing there applies SCC defaults,
# so each template is written to meet the same level with and without them.
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata: { name: restricted-v2 }
priority: null
allowHostDirVolumePlugin: false
allowHostIPC: false
allowHostNetwork: false
allowHostPID: false
allowHostPorts: false
allowPrivilegedContainer: false
allowPrivilegeEscalation: false
readOnlyRootFilesystem: false
allowedCapabilities: [NET_BIND_SERVICE]
defaultAddCapabilities: null
requiredDropCapabilities: [ALL]
runAsUser: { type: MustRunAsRange }
seLinuxContext: { type: MustRunAs }
fsGroup: { type: MustRunAs }
supplementalGroups: { type: RunAsAny }
seccompProfiles: [runtime/default]
volumes: [configMap, csi, downwardAPI, emptyDir, ephemeral, persistentVolumeClaim, projected, secret]
users: []
groups: []
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: "system:openshift:scc:restricted-v2" }
rules:
  - apiGroups: [security.openshift.io]
    resources: [securitycontextconstraints]
    resourceNames: [restricted-v2]
    verbs: [use]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: "system:openshift:scc:restricted-v2" }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:openshift:scc:restricted-v2" }
subjects: [{ apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated" }]
---
# orders needs no more than restricted-v2.
apiVersion: v1
kind: Namespace
metadata:
  name: orders
  annotations:
    openshift.io/sa.scc.mcs: s0:c26,c15
    openshift.io/sa.scc.supplemental-groups: 1000680000/10000
    openshift.io/sa.scc.uid-range: 1000680000/10000
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: api, namespace: orders }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: api, namespace: orders }
spec:
  selector: { matchLabels: { app: api } }
  template:
    metadata: { labels: { app: api } }
    spec:
      serviceAccountName: api
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: api
          image: registry.example.com/orders/api:5.3.0
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
---
# storage-operator's DaemonSet needs the host. It has no pods yet: no SCC admits them until main.ts grants one.
apiVersion: v1
kind: Namespace
metadata:
  name: storage-operator
  annotations:
    openshift.io/sa.scc.mcs: s0:c26,c20
    openshift.io/sa.scc.supplemental-groups: 1000690000/10000
    openshift.io/sa.scc.uid-range: 1000690000/10000
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: node-plugin, namespace: storage-operator }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: node-plugin, namespace: storage-operator }
spec:
  selector: { matchLabels: { app: node-plugin } }
  template:
    metadata: { labels: { app: node-plugin } }
    spec:
      serviceAccountName: node-plugin
      hostNetwork: true
      containers:
        - name: plugin
          image: registry.example.com/storage/node-plugin:2.0.6
          securityContext: { privileged: true }
          volumeMounts: [{ name: devices, mountPath: /dev }]
      volumes: [{ name: devices, hostPath: { path: /dev } }]
