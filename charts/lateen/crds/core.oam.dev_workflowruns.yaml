---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: workflowruns.core.oam.dev
spec:
  group: core.oam.dev
  names:
    categories:
    - oam
    kind: WorkflowRun
    listKind: WorkflowRunList
    plural: workflowruns
    shortNames:
    - wr
    singular: workflowrun
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.status
      name: PHASE
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: WorkflowRun runs a workflow once, outside any Application.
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
            description: WorkflowRunSpec gives the steps to run, in place or by reference.
            properties:
              context:
                description: Context adds fields to every step's `context`.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              mode:
                description: Modes holds the Mode of a workflow's steps and that of
                  their sub-steps.
                properties:
                  steps:
                    description: Mode is the order in which sibling steps run.
                    type: string
                  subSteps:
                    description: Mode is the order in which sibling steps run.
                    type: string
                type: object
              workflowRef:
                type: string
              workflowSpec:
                description: WorkflowSpec wins over WorkflowRef.
                properties:
                  steps:
                    items:
                      description: |-
                        Step is a top-level step. The API server keeps fields that it does not know, so that a
                        misspelt `if` or `dependsOn` is refused instead of silently dropped.
                      properties:
                        dependsOn:
                          description: DependsOn names the steps that must finish
                            first.
                          items:
                            type: string
                          type: array
                        forEach:
                          description: ForEach repeats the step, or a group's sub-steps,
                            for each item of a list.
                          properties:
                            from:
                              description: From names the variable that holds the
                                list.
                              type: string
                            items:
                              description: Items is the list itself.
                              x-kubernetes-preserve-unknown-fields: true
                            key:
                              description: Key lists the paths into an item whose
                                values label it; by default its index does.
                              items:
                                type: string
                              type: array
                            mode:
                              description: Mode orders the items; StepByStep by default.
                              type: string
                          type: object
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
                        mode:
                          description: Mode orders the sub-steps of a step-group.
                          nullable: true
                          type: string
                        name:
                          description: Name is unique among a workflow's steps and
                            sub-steps.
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
                        subSteps:
                          items:
                            description: SubStep is a step that cannot hold others.
                            properties:
                              dependsOn:
                                description: DependsOn names the steps that must finish
                                  first.
                                items:
                                  type: string
                                type: array
                              if:
                                description: If is "always", or a CUE expression that
                                  decides whether the step runs.
                                type: string
                              inputs:
                                items:
                                  description: Input feeds a variable into a step
                                    or component, which waits until it exists.
                                  properties:
                                    from:
                                      description: From is the variable's dotted path.
                                      type: string
                                    parameterKey:
                                      description: ParameterKey is the path in the
                                        properties that receives the value.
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
                                description: Name is unique among a workflow's steps
                                  and sub-steps.
                                type: string
                              outputs:
                                items:
                                  description: Output publishes a value of a step
                                    or component as a variable.
                                  properties:
                                    name:
                                      type: string
                                    valueFrom:
                                      description: ValueFrom is a CUE expression over
                                        the evaluated template.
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
                                description: Retry replaces the controller's rule
                                  for attempts that end in an error.
                                properties:
                                  backoff:
                                    description: Backoff is the delay before the first
                                      retry, as a Go duration. It doubles with each
                                      retry.
                                    type: string
                                  limit:
                                    description: Limit is the number of retries after
                                      the first attempt.
                                    format: int32
                                    minimum: 0
                                    type: integer
                                type: object
                              timeout:
                                description: Timeout is a Go duration, counted from
                                  the first attempt.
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
                          description: Timeout is a Go duration, counted from the
                            first attempt.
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
            type: object
          status:
            description: WorkflowRunStatus is the state of a WorkflowRun.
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
              contextBackend:
                description: ContextBackend names the ConfigMap that holds the run's
                  variables.
                properties:
                  apiVersion:
                    description: API version of the referent.
                    type: string
                  fieldPath:
                    description: |-
                      If referring to a piece of an object instead of an entire object, this string
                      should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                      For example, if the object reference is to a container within a pod, this would take on a value like:
                      "spec.containers{name}" (where "name" refers to the name of the container that triggered
                      the event) or if no container name is specified "spec.containers[2]" (container with
                      index 2 in this pod). This syntax is chosen only to have some well-defined way of
                      referencing a part of an object.
                    type: string
                  kind:
                    description: |-
                      Kind of the referent.
                      More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                    type: string
                  name:
                    description: |-
                      Name of the referent.
                      More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                    type: string
                  namespace:
                    description: |-
                      Namespace of the referent.
                      More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                    type: string
                  resourceVersion:
                    description: |-
                      Specific resourceVersion to which this reference is made, if any.
                      More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                    type: string
                  uid:
                    description: |-
                      UID of the referent.
                      More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                    type: string
                type: object
                x-kubernetes-map-type: atomic
              endTime:
                format: date-time
                nullable: true
                type: string
              finished:
                type: boolean
              message:
                type: string
              mode:
                description: Modes holds the Mode of a workflow's steps and that of
                  their sub-steps.
                properties:
                  steps:
                    description: Mode is the order in which sibling steps run.
                    type: string
                  subSteps:
                    description: Mode is the order in which sibling steps run.
                    type: string
                type: object
              startTime:
                format: date-time
                nullable: true
                type: string
              status:
                description: RunPhase is where a run stands.
                type: string
              steps:
                items:
                  description: TopStepStatus is the recorded state of a top-level
                    step, with its sub-steps.
                  properties:
                    firstExecuteTime:
                      description: FirstExecuteTime is when the step stopped being
                        pending.
                      format: date-time
                      nullable: true
                      type: string
                    id:
                      description: ID is random, and stable until the step is restarted.
                      type: string
                    lastExecuteTime:
                      description: LastExecuteTime is when the step's phase, reason
                        or message last changed.
                      format: date-time
                      nullable: true
                      type: string
                    message:
                      type: string
                    name:
                      type: string
                    phase:
                      description: StepPhase is where a step stands.
                      type: string
                    reason:
                      type: string
                    subSteps:
                      items:
                        description: StepStatus is the recorded state of a step or
                          sub-step.
                        properties:
                          firstExecuteTime:
                            description: FirstExecuteTime is when the step stopped
                              being pending.
                            format: date-time
                            nullable: true
                            type: string
                          id:
                            description: ID is random, and stable until the step is
                              restarted.
                            type: string
                          lastExecuteTime:
                            description: LastExecuteTime is when the step's phase,
                              reason or message last changed.
                            format: date-time
                            nullable: true
                            type: string
                          message:
                            type: string
                          name:
                            type: string
                          phase:
                            description: StepPhase is where a step stands.
                            type: string
                          reason:
                            type: string
                          type:
                            type: string
                        required:
                        - id
                        type: object
                      type: array
                    type:
                      type: string
                  required:
                  - id
                  type: object
                type: array
              suspend:
                type: boolean
              suspendState:
                type: string
              terminated:
                type: boolean
            required:
            - finished
            - mode
            - suspend
            - terminated
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
