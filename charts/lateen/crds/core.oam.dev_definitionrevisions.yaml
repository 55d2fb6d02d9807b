---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: definitionrevisions.core.oam.dev
spec:
  group: core.oam.dev
  names:
    categories:
    - oam
    kind: DefinitionRevision
    listKind: DefinitionRevisionList
    plural: definitionrevisions
    shortNames:
    - defrev
    singular: definitionrevision
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.revision
      name: REVISION
      type: integer
    - jsonPath: .spec.revisionHash
      name: HASH
      type: string
    - jsonPath: .spec.definitionType
      name: TYPE
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: DefinitionRevision is a frozen version of a definition, which
          `type@version` refers to.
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
              DefinitionRevisionSpec holds a whole definition, in the field that DefinitionType selects.
              KubeVela writes empty objects into the other three.
            properties:
              componentDefinition:
                type: object
                x-kubernetes-preserve-unknown-fields: true
              definitionType:
                description: DefinitionType is the kind of thing that a definition
                  defines.
                enum:
                - Component
                - Trait
                - Policy
                - WorkflowStep
                type: string
              policyDefinition:
                type: object
                x-kubernetes-preserve-unknown-fields: true
              revision:
                format: int64
                type: integer
              revisionHash:
                type: string
              traitDefinition:
                type: object
                x-kubernetes-preserve-unknown-fields: true
              workflowStepDefinition:
                type: object
                x-kubernetes-preserve-unknown-fields: true
            required:
            - definitionType
            - revision
            - revisionHash
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
