---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: workflows.core.oam.dev
spec:
  group: core.oam.dev
  names:
    categories:
    - oam
    kind: Workflow
    listKind: WorkflowList
    plural: workflows
    singular: workflow
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Workflow is a list of steps that Applications and WorkflowRuns
          refer to by name.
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
          mode:
            description: Modes holds the Mode of a workflow's steps and that of their
              sub-steps.
            properties:
              steps:
                description: Mode is the order in which sibling steps run.
                type: string
              subSteps:
                description: Mode is the order in which sibling steps run.
                type: string
            type: object
          steps:
            items:
              description: |-
                Step is a top-level step. The API server keeps fields that it does not know, so that a
                misspelt `if` or `dependsOn` is refused instead of silently dropped.
              properties:
                dependsOn:
                  description: DependsOn names the steps that must finish first.
                  items:
                    type: string
                  type: array
                forEach:
                  description: ForEach repeats the step, or a group's sub-steps, for
                    each item of a list.
                  properties:
                    from:
                      description: From names the variable that holds the list.
                      type: string
                    items:
                      description: Items is the list itself.
                      x-kubernetes-preserve-unknown-fields: true
                    key:
                      description: Key lists the paths into an item whose values label
                        it; by default its index does.
                      items:
                        type: string
                      type: array
                    mode:
                      description: Mode orders the items; StepByStep by default.
                      type: string
                  type: object
                if:
                  description: If is "always", or a CUE expression that decides whether
                    the step runs.
                  type: string
                inputs:
                  items:
                    description: Input feeds a variable into a step or component,
                      which waits until it exists.
                    properties:
                      from:
                        description: From is the variable's dotted path.
                        type: string
                      parameterKey:
                        description: ParameterKey is the path in the properties that
                          receives the value.
                        type: string
                    required:
                    - from
                    type: object
                  type: array
                meta:
                  description: StepMeta is for display only.
                  properties:
                    alias:
                      type: string
                  type: object
                mode:
                  description: Mode orders the sub-steps of a step-group.
                  nullable: true
                  type: string
                name:
                  description: Name is unique among a workflow's steps and sub-steps.
                  type: string
                outputs:
                  items:
                    description: Output publishes a value of a step or component as
                      a variable.
                    properties:
                      name:
                        type: string
                      valueFrom:
                        description: ValueFrom is a CUE expression over the evaluated
                          template.
                        type: string
                    required:
                    - name
                    - valueFrom
                    type: object
                  type: array
                properties:
                  description: Properties becomes the template's `parameter`.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                retry:
                  description: Retry replaces the controller's rule for attempts that
                    end in an error.
                  properties:
                    backoff:
                      description: Backoff is the delay before the first retry, as
                        a Go duration. It doubles with each retry.
                      type: string
                    limit:
                      description: Limit is the number of retries after the first
                        attempt.
                      format: int32
                      minimum: 0
                      type: integer
                  type: object
                subSteps:
                  items:
                    description: SubStep is a step that cannot hold others.
                    properties:
                      dependsOn:
                        description: DependsOn names the steps that must finish first.
                        items:
                          type: string
                        type: array
                      if:
                        description: If is "always", or a CUE expression that decides
                          whether the step runs.
                        type: string
                      inputs:
                        items:
                          description: Input feeds a variable into a step or component,
                            which waits until it exists.
                          properties:
                            from:
                              description: From is the variable's dotted path.
                              type: string
                            parameterKey:
                              description: ParameterKey is the path in the properties
                                that receives the value.
                              type: string
                          required:
                          - from
                          type: object
                        type: array
                      meta:
                        description: StepMeta is for display only.
                        properties:
                          alias:
                            type: string
                        type: object
                      name:
                        description: Name is unique among a workflow's steps and sub-steps.
                        type: string
                      outputs:
                        items:
                          description: Output publishes a value of a step or component
                            as a variable.
                          properties:
                            name:
                              type: string
                            valueFrom:
                              description: ValueFrom is a CUE expression over the
                                evaluated template.
                              type: string
                          required:
                          - name
                          - valueFrom
                          type: object
                        type: array
                      properties:
                        description: Properties becomes the template's `parameter`.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      retry:
                        description: Retry replaces the controller's rule for attempts
                          that end in an error.
                        properties:
                          backoff:
                            description: Backoff is the delay before the first retry,
                              as a Go duration. It doubles with each retry.
                            type: string
                          limit:
                            description: Limit is the number of retries after the
                              first attempt.
                            format: int32
                            minimum: 0
                            type: integer
                        type: object
                      timeout:
                        description: Timeout is a Go duration, counted from the first
                          attempt.
                        type: string
                      type:
                        description: Type names a WorkflowStepDefinition.
                        type: string
                    required:
                    - type
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  type: array
                timeout:
                  description: Timeout is a Go duration, counted from the first attempt.
                  type: string
                type:
                  description: Type names a WorkflowStepDefinition.
                  type: string
              required:
              - type
              type: object
              x-kubernetes-preserve-unknown-fields: true
            type: array
        type: object
    served: true
    storage: true
