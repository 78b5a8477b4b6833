# Input to `cdk8s import`: the fields we emit, in the shape of a CRD. Not for a cluster.
# Nested values pass through whole; checker/kubewarden types and checks them.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: policyservers.policies.kubewarden.io
spec:
  group: policies.kubewarden.io
  scope: Cluster
  names:
    kind: PolicyServer
    plural: policyservers
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: { type: object }
            spec:
              type: object
              properties:
                image: { type: string }
                replicas: { type: integer }
                imagePullSecret: { type: string }
                serviceAccountName: { type: string }
                priorityClassName: { type: string }
                verificationConfig: { type: string }
                sigstoreTrustConfig: { type: string }
                insecureSources: { type: array, items: { type: string } }
                namespacedPoliciesCapabilities: { type: array, items: { type: string } }
                webhookPort: { type: integer }
                readinessProbePort: { type: integer }
                metricsPort: { type: integer }
                labels: { type: object, additionalProperties: { type: string } }
                annotations: { type: object, additionalProperties: { type: string } }
                sourceAuthorities: { x-kubernetes-preserve-unknown-fields: true }
                minAvailable: { x-kubernetes-preserve-unknown-fields: true }
                maxUnavailable: { x-kubernetes-preserve-unknown-fields: true }
                requests: { x-kubernetes-preserve-unknown-fields: true }
                limits: { x-kubernetes-preserve-unknown-fields: true }
                env: { x-kubernetes-preserve-unknown-fields: true }
                tolerations: { x-kubernetes-preserve-unknown-fields: true }
                affinity: { x-kubernetes-preserve-unknown-fields: true }
                securityContexts: { x-kubernetes-preserve-unknown-fields: true }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusteradmissionpolicies.policies.kubewarden.io
spec:
  group: policies.kubewarden.io
  scope: Cluster
  names:
    kind: ClusterAdmissionPolicy
    plural: clusteradmissionpolicies
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: { type: object }
            spec:
              type: object
              properties:
                module: { type: string }
                mutating: { type: boolean }
                timeoutEvalSeconds: { type: integer }
                settings: { x-kubernetes-preserve-unknown-fields: true }
                contextAwareResources: { x-kubernetes-preserve-unknown-fields: true }
                mode: { type: string }
                policyServer: { type: string }
                backgroundAudit: { type: boolean }
                timeoutSeconds: { type: integer }
                failurePolicy: { type: string }
                matchPolicy: { type: string }
                sideEffects: { type: string }
                message: { type: string }
                rules: { x-kubernetes-preserve-unknown-fields: true }
                matchConditions: { x-kubernetes-preserve-unknown-fields: true }
                objectSelector: { x-kubernetes-preserve-unknown-fields: true }
                namespaceSelector: { x-kubernetes-preserve-unknown-fields: true }
                allowInsideAdmissionControllerNamespace: { type: boolean }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: admissionpolicies.policies.kubewarden.io
spec:
  group: policies.kubewarden.io
  scope: Namespaced
  names:
    kind: AdmissionPolicy
    plural: admissionpolicies
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: { type: object }
            spec:
              type: object
              properties:
                module: { type: string }
                mutating: { type: boolean }
                timeoutEvalSeconds: { type: integer }
                settings: { x-kubernetes-preserve-unknown-fields: true }
                mode: { type: string }
                policyServer: { type: string }
                backgroundAudit: { type: boolean }
                timeoutSeconds: { type: integer }
                failurePolicy: { type: string }
                matchPolicy: { type: string }
                sideEffects: { type: string }
                message: { type: string }
                rules: { x-kubernetes-preserve-unknown-fields: true }
                matchConditions: { x-kubernetes-preserve-unknown-fields: true }
                objectSelector: { x-kubernetes-preserve-unknown-fields: true }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusteradmissionpolicygroups.policies.kubewarden.io
spec:
  group: policies.kubewarden.io
  scope: Cluster
  names:
    kind: ClusterAdmissionPolicyGroup
    plural: clusteradmissionpolicygroups
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: { type: object }
            spec:
              type: object
              properties:
                expression: { type: string }
                policies: { x-kubernetes-preserve-unknown-fields: true }
                mode: { type: string }
                policyServer: { type: string }
                backgroundAudit: { type: boolean }
                timeoutSeconds: { type: integer }
                failurePolicy: { type: string }
                matchPolicy: { type: string }
                sideEffects: { type: string }
                message: { type: string }
                rules: { x-kubernetes-preserve-unknown-fields: true }
                matchConditions: { x-kubernetes-preserve-unknown-fields: true }
                objectSelector: { x-kubernetes-preserve-unknown-fields: true }
                namespaceSelector: { x-kubernetes-preserve-unknown-fields: true }
                allowInsideAdmissionControllerNamespace: { type: boolean }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: admissionpolicygroups.policies.kubewarden.io
spec:
  group: policies.kubewarden.io
  scope: Namespaced
  names:
    kind: AdmissionPolicyGroup
    plural: admissionpolicygroups
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: { type: object }
            spec:
              type: object
              properties:
                expression: { type: string }
                policies: { x-kubernetes-preserve-unknown-fields: true }
                mode: { type: string }
                policyServer: { type: string }
                backgroundAudit: { type: boolean }
                timeoutSeconds: { type: integer }
                failurePolicy: { type: string }
                matchPolicy: { type: string }
                sideEffects: { type: string }
                message: { type: string }
                rules: { x-kubernetes-preserve-unknown-fields: true }
                matchConditions: { x-kubernetes-preserve-unknown-fields: true }
                objectSelector: { x-kubernetes-preserve-unknown-fields: true }
