# Input to `cdk8s import`: the fields we emit, in the shape of a CRD. Not for a cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: validatingadmissionpolicies.admissionregistration.k8s.io
spec:
  group: admissionregistration.k8s.io
  scope: Cluster
  names:
    kind: ValidatingAdmissionPolicy
    plural: validatingadmissionpolicies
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
                failurePolicy: { type: string }
                paramKind:
                  type: object
                  properties:
                    apiVersion: { type: string }
                    kind: { type: string }
                matchConstraints:
                  type: object
                  properties:
                    matchPolicy: { type: string }
                    namespaceSelector:
                      type: object
                      properties:
                        matchLabels: { type: object, additionalProperties: { type: string } }
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            required: [key, operator]
                            properties:
                              key: { type: string }
                              operator: { type: string }
                              values: { type: array, items: { type: string } }
                    objectSelector:
                      type: object
                      properties:
                        matchLabels: { type: object, additionalProperties: { type: string } }
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            required: [key, operator]
                            properties:
                              key: { type: string }
                              operator: { type: string }
                              values: { type: array, items: { type: string } }
                    resourceRules:
                      type: array
                      items:
                        type: object
                        properties:
                          apiGroups: { type: array, items: { type: string } }
                          apiVersions: { type: array, items: { type: string } }
                          operations: { type: array, items: { type: string } }
                          resources: { type: array, items: { type: string } }
                          resourceNames: { type: array, items: { type: string } }
                          scope: { type: string }
                    excludeResourceRules:
                      type: array
                      items:
                        type: object
                        properties:
                          apiGroups: { type: array, items: { type: string } }
                          apiVersions: { type: array, items: { type: string } }
                          operations: { type: array, items: { type: string } }
                          resources: { type: array, items: { type: string } }
                          resourceNames: { type: array, items: { type: string } }
                          scope: { type: string }
                matchConditions:
                  type: array
                  items:
                    type: object
                    required: [name, expression]
                    properties:
                      name: { type: string }
                      expression: { type: string }
                variables:
                  type: array
                  items:
                    type: object
                    required: [name, expression]
                    properties:
                      name: { type: string }
                      expression: { type: string }
                validations:
                  type: array
                  items:
                    type: object
                    required: [expression]
                    properties:
                      expression: { type: string }
                      message: { type: string }
                      messageExpression: { type: string }
                      reason: { type: string }
                auditAnnotations:
                  type: array
                  items:
                    type: object
                    required: [key, valueExpression]
                    properties:
                      key: { type: string }
                      valueExpression: { type: string }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: validatingadmissionpolicybindings.admissionregistration.k8s.io
spec:
  group: admissionregistration.k8s.io
  scope: Cluster
  names:
    kind: ValidatingAdmissionPolicyBinding
    plural: validatingadmissionpolicybindings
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
                policyName: { type: string }
                validationActions: { type: array, items: { type: string } }
                matchResources:
                  type: object
                  properties:
                    matchPolicy: { type: string }
                    namespaceSelector:
                      type: object
                      properties:
                        matchLabels: { type: object, additionalProperties: { type: string } }
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            required: [key, operator]
                            properties:
                              key: { type: string }
                              operator: { type: string }
                              values: { type: array, items: { type: string } }
                    objectSelector:
                      type: object
                      properties:
                        matchLabels: { type: object, additionalProperties: { type: string } }
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            required: [key, operator]
                            properties:
                              key: { type: string }
                              operator: { type: string }
                              values: { type: array, items: { type: string } }
                    resourceRules:
                      type: array
                      items:
                        type: object
                        properties:
                          apiGroups: { type: array, items: { type: string } }
                          apiVersions: { type: array, items: { type: string } }
                          operations: { type: array, items: { type: string } }
                          resources: { type: array, items: { type: string } }
                          resourceNames: { type: array, items: { type: string } }
                          scope: { type: string }
                    excludeResourceRules:
                      type: array
                      items:
                        type: object
                        properties:
                          apiGroups: { type: array, items: { type: string } }
                          apiVersions: { type: array, items: { type: string } }
                          operations: { type: array, items: { type: string } }
                          resources: { type: array, items: { type: string } }
                          resourceNames: { type: array, items: { type: string } }
                          scope: { type: string }
                paramRef:
                  type: object
                  properties:
                    name: { type: string }
                    namespace: { type: string }
                    selector:
                      type: object
                      properties:
                        matchLabels: { type: object, additionalProperties: { type: string } }
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            required: [key, operator]
                            properties:
                              key: { type: string }
                              operator: { type: string }
                              values: { type: array, items: { type: string } }
                    parameterNotFoundAction: { type: string }
