# Input to `cdk8s import`: the fields we emit, in the shape of a CRD. Not for a cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: securitycontextconstraints.security.openshift.io
spec:
  group: security.openshift.io
  scope: Cluster
  names:
    kind: SecurityContextConstraints
    plural: securitycontextconstraints
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: { type: object }
            priority: { type: integer }
            allowPrivilegedContainer: { type: boolean }
            allowPrivilegeEscalation: { type: boolean }
            defaultAllowPrivilegeEscalation: { type: boolean }
            allowHostDirVolumePlugin: { type: boolean }
            allowHostIPC: { type: boolean }
            allowHostNetwork: { type: boolean }
            allowHostPID: { type: boolean }
            allowHostPorts: { type: boolean }
            readOnlyRootFilesystem: { type: boolean }
            allowedCapabilities: { type: array, items: { type: string } }
            defaultAddCapabilities: { type: array, items: { type: string } }
            requiredDropCapabilities: { type: array, items: { type: string } }
            allowedUnsafeSysctls: { type: array, items: { type: string } }
            forbiddenSysctls: { type: array, items: { type: string } }
            seccompProfiles: { type: array, items: { type: string } }
            volumes: { type: array, items: { type: string } }
            users: { type: array, items: { type: string } }
            groups: { type: array, items: { type: string } }
            allowedFlexVolumes:
              type: array
              items:
                type: object
                required: [driver]
                properties:
                  driver: { type: string }
            userNamespaceLevel: { type: string }
            runAsUser:
              type: object
              properties:
                type: { type: string }
                uid: { type: integer }
                uidRangeMin: { type: integer }
                uidRangeMax: { type: integer }
            seLinuxContext:
              type: object
              properties:
                type: { type: string }
                seLinuxOptions:
                  type: object
                  properties:
                    user: { type: string }
                    role: { type: string }
                    type: { type: string }
                    level: { type: string }
            fsGroup:
              type: object
              properties:
                type: { type: string }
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
                type: { type: string }
                ranges:
                  type: array
                  items:
                    type: object
                    properties:
                      min: { type: integer }
                      max: { type: integer }
