---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: componentdefinitions.core.oam.dev
spec:
  group: core.oam.dev
  names:
    categories:
    - oam
    kind: ComponentDefinition
    listKind: ComponentDefinitionList
    plural: componentdefinitions
    shortNames:
    - comp
    singular: componentdefinition
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.workload.definition.kind
      name: WORKLOAD-KIND
      type: string
    - jsonPath: .metadata.annotations.definition\.oam\.dev/description
      name: DESCRIPTION
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: ComponentDefinition defines a type of component.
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
            description: ComponentDefinitionSpec is the content of a ComponentDefinition.
            properties:
              childResourceKinds:
                items:
                  description: ChildResourceKind is a kind of object that a workload
                    makes.
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    selector:
                      additionalProperties:
                        type: string
                      type: object
                  required:
                  - apiVersion
                  - kind
                  type: object
                type: array
              extension:
                type: object
                x-kubernetes-preserve-unknown-fields: true
              podSpecPath:
                type: string
              revisionLabel:
                type: string
              schematic:
                description: Schematic is a definition's template.
                properties:
                  cue:
                    description: CUE is a template in CUE.
                    properties:
                      template:
                        type: string
                    required:
                    - template
                    type: object
                  terraform:
                    description: Terraform is a template for a Terraform Configuration.
                    properties:
                      configuration:
                        type: string
                      customRegion:
                        type: string
                      deleteResource:
                        default: true
                        type: boolean
                      gitCredentialsSecretReference:
                        description: |-
                          SecretReference represents a Secret Reference. It has enough information to retrieve secret
                          in any namespace
                        properties:
                          name:
                            description: name is unique within a namespace to reference
                              a secret resource.
                            type: string
                          namespace:
                            description: namespace defines the space within which
                              the secret name must be unique.
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      path:
                        type: string
                      providerRef:
                        description: NamedReference names an object.
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                        required:
                        - name
                        type: object
                      type:
                        default: hcl
                        enum:
                        - hcl
                        - json
                        - remote
                        type: string
                      writeConnectionSecretToRef:
                        description: NamedReference names an object.
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                        required:
                        - name
                        type: object
                    required:
                    - configuration
                    type: object
                type: object
              status:
                description: StatusSnippets are the CUE snippets that judge live objects.
                properties:
                  customStatus:
                    description: CustomStatus sets `message`.
                    type: string
                  details:
                    description: Details publishes each of its top-level fields.
                    type: string
                  healthPolicy:
                    description: HealthPolicy sets `isHealth`.
                    type: string
                type: object
              version:
                type: string
              workload:
                description: WorkloadType says what kind of object a component renders.
                properties:
                  definition:
                    description: WorkloadGVK is the API version and kind of a workload.
                    properties:
                      apiVersion:
                        type: string
                      kind:
                        type: string
                    required:
                    - apiVersion
                    - kind
                    type: object
                  type:
                    type: string
                type: object
            type: object
          status:
            description: DefinitionStatus is the observed state of a definition.
            properties:
              conditions:
                description: Conditions of the resource.
                items:
                  description: A Condition that may apply to a resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        LastTransitionTime is the last time this condition transitioned from one
                        status to another.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        A Message containing details about this condition's last transition from
                        one status to another, if any.
                      type: string
                    reason:
                      description: A Reason for this condition's last transition from
                        one status to another.
                      type: string
                    status:
                      description: Status of this condition; is it currently True,
                        False, or Unknown?
                      type: string
                    type:
                      description: |-
                        Type of this condition. At most one of each condition type may apply to
                        a resource at any point in time.
                      type: string
                  required:
                  - lastTransitionTime
                  - reason
                  - status
                  - type
                  type: object
                type: array
              configMapRef:
                description: ConfigMapRef names the ConfigMap that holds the schema
                  of the parameters.
                type: string
              latestRevision:
                description: Revision points at a revision of an Application or a
                  definition.
                properties:
                  name:
                    type: string
                  revision:
                    format: int64
                    type: integer
                  revisionHash:
                    type: string
                required:
                - name
                - revision
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
