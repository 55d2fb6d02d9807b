---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: policies.core.oam.dev
spec:
  group: core.oam.dev
  names:
    categories:
    - oam
    kind: Policy
    listKind: PolicyList
    plural: policies
    singular: policy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .type
      name: TYPE
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Policy is a policy kept outside any Application, which a deploy
          step refers to by name.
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
          properties:
            type: object
            x-kubernetes-preserve-unknown-fields: true
          type:
            type: string
        required:
        - type
        type: object
    served: true
    storage: true
    subresources: {}
