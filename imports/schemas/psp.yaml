# Input to `cdk8s import`: the fields we emit, in the shape of a CRD. Not for a cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: podsecuritypolicies.policy
spec:
  group: policy
  scope: Cluster
  names:
    kind: PodSecurityPolicy
    plural: podsecuritypolicies
  versions:
    - name: v1beta1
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
                privileged: { type: boolean }
                allowPrivilegeEscalation: { type: boolean }
                defaultAllowPrivilegeEscalation: { type: boolean }
                hostIPC: { type: boolean }
                hostNetwork: { type: boolean }
                hostPID: { type: boolean }
                readOnlyRootFilesystem: { type: boolean }
                allowedCapabilities: { type: array, items: { type: string } }
                defaultAddCapabilities: { type: array, items: { type: string } }
                requiredDropCapabilities: { type: array, items: { type: string } }
                allowedUnsafeSysctls: { type: array, items: { type: string } }
                forbiddenSysctls: { type: array, items: { type: string } }
                allowedProcMountTypes: { type: array, items: { type: string } }
                volumes: { type: array, items: { type: string } }
                hostPorts:
                  type: array
                  items:
                    type: object
                    properties:
                      min: { type: integer }
                      max: { type: integer }
                allowedHostPaths:
                  type: array
                  items:
                    type: object
                    properties:
                      pathPrefix: { type: string }
                      readOnly: { type: boolean }
                allowedFlexVolumes:
                  type: array
                  items:
                    type: object
                    required: [driver]
                    properties:
                      driver: { type: string }
                allowedCSIDrivers:
                  type: array
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: { type: string }
                seLinux:
                  type: object
                  properties:
                    rule: { type: string }
                    seLinuxOptions:
                      type: object
                      properties:
                        user: { type: string }
                        role: { type: string }
                        type: { type: string }
                        level: { type: string }
                runAsUser:
                  type: object
                  properties:
                    rule: { type: string }
                    ranges:
                      type: array
                      items:
                        type: object
                        properties:
                          min: { type: integer }
                          max: { type: integer }
                runAsGroup:
                  type: object
                  properties:
                    rule: { type: string }
                    ranges:
                      type: array
                      items:
                        type: object
                        properties:
                          min: { type: integer }
                          max: { type: integer }
                fsGroup:
                  type: object
                  properties:
                    rule: { type: string }
                    ranges:
                      type: array
                      items:
                        type: object
                        properties:
                          min: { type: integer }
                          max: { type: integer }
                supplementalGroups:
                  type: object
                  properties:
                    rule: { type: string }
                    ranges:
                      type: array
                      items:
                        type: object
                        properties:
                          min: { type: integer }
                          max: { type: integer }
                runtimeClass:
                  type: object
                  properties:
                    allowedRuntimeClassNames: { type: array, items: { type: string } }
                    defaultRuntimeClassName: { type: string }
