---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: resourcetrackers.core.oam.dev
spec:
  group: core.oam.dev
  names:
    categories:
    - oam
    kind: ResourceTracker
    listKind: ResourceTrackerList
    plural: resourcetrackers
    shortNames:
    - rt
    singular: resourcetracker
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.type
      name: TYPE
      type: string
    - jsonPath: .metadata.labels['app\.oam\.dev\/name']
      name: APP
      type: string
    - jsonPath: .metadata.labels['app\.oam\.dev\/namespace']
      name: APP-NS
      type: string
    - jsonPath: .spec.applicationGeneration
      name: APP-GEN
      type: number
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: ResourceTracker lists objects that an Application has applied
          or is about to.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: |-
              ResourceTrackerSpec is a tracker's content. ManagedResources is compressed in storage if
              Compression.Type is set.
            properties:
              applicationGeneration:
                format: int64
                type: integer
              components:
                description: |-
                  Components records each component as it was deployed, so that its health can be judged
                  without rendering it again. KubeVela has no such field.
                x-kubernetes-preserve-unknown-fields: true
              compression:
                description: |-
                  Compression is how a revision or tracker is stored. In Go their content is always expanded,
                  and Data is empty: marshalling compresses by Type, and unmarshalling expands.
                properties:
                  data:
                    format: byte
                    type: string
                  type:
                    description: CompressionType names a compression format.
                    type: string
                type: object
              intended:
                description: |-
                  Intended names objects that may have been applied, and have no entry in ManagedResources yet.
                  KubeVela has no such field.
                x-kubernetes-preserve-unknown-fields: true
              managedResources:
                x-kubernetes-preserve-unknown-fields: true
              type:
                description: TrackerType says how long a tracker's objects live.
                type: string
            required:
            - applicationGeneration
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
