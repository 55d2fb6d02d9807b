---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: applications.core.oam.dev
spec:
  group: core.oam.dev
  names:
    categories:
    - oam
    kind: Application
    listKind: ApplicationList
    plural: applications
    shortNames:
    - app
    - velaapp
    singular: application
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.components[*].name
      name: COMPONENT
      type: string
    - jsonPath: .spec.components[*].type
      name: TYPE
      type: string
    - jsonPath: .status.status
      name: PHASE
      type: string
    - jsonPath: .status.services[*].healthy
      name: HEALTHY
      type: boolean
    - jsonPath: .status.services[*].message
      name: STATUS
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Application is a set of components, with the policies and the
          workflow that deliver them.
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
            description: ApplicationSpec is what an Application delivers, and how.
            properties:
              components:
                items:
                  description: Component is a workload, rendered from the ComponentDefinition
                    that Type names.
                  properties:
                    dependsOn:
                      description: DependsOn names the components that must be healthy
                        first.
                      items:
                        type: string
                      type: array
                    externalRevision:
                      description: ExternalRevision names this version of the component,
                        for `context.revision`.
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
                    name:
                      type: string
                    outputs:
                      items:
                        description: Output publishes a value of a step or component
                          as a variable.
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
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    scopes:
                      additionalProperties:
                        type: string
                      description: Scopes is accepted and has no effect.
                      type: object
                    traits:
                      description: Traits apply in list order.
                      items:
                        description: Trait changes or adds to a component's objects,
                          by the TraitDefinition that Type names.
                        properties:
                          properties:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type:
                            type: string
                        required:
                        - type
                        type: object
                      type: array
                    type:
                      type: string
                  required:
                  - name
                  - type
                  type: object
                type: array
              policies:
                items:
                  description: AppPolicy is a rule for the whole Application.
                  properties:
                    name:
                      type: string
                    properties:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type:
                      type: string
                  required:
                  - type
                  type: object
                type: array
              workflow:
                description: Workflow replaces the default, which applies all components
                  at once in dependency order.
                properties:
                  mode:
                    description: Modes holds the Mode of a workflow's steps and that
                      of their sub-steps.
                    properties:
                      steps:
                        description: Mode is the order in which sibling steps run.
                        type: string
                      subSteps:
                        description: Mode is the order in which sibling steps run.
                        type: string
                    type: object
                  ref:
                    description: Ref names a Workflow in the Application's namespace.
                      It excludes Steps.
                    type: string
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
            required:
            - components
            type: object
          status:
            description: ApplicationStatus is the observed state of an Application.
            properties:
              applicationPoliciesConfigMap:
                type: string
              appliedApplicationPolicies:
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              appliedResources:
                items:
                  description: AppliedResource names an object that an Application
                    has applied.
                  properties:
                    apiVersion:
                      description: API version of the referent.
                      type: string
                    cluster:
                      description: Cluster is empty for the local cluster.
                      type: string
                    creator:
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
                type: array
              components:
                items:
                  description: ObjectReference contains enough information to let
                    you inspect or modify the referred object.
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
                type: array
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
              observedGeneration:
                format: int64
                type: integer
              policy:
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              services:
                description: Services holds the health of each deployed component.
                items:
                  description: ComponentStatus is the health of a component in one
                    place.
                  properties:
                    cluster:
                      type: string
                    details:
                      additionalProperties:
                        type: string
                      type: object
                    env:
                      type: string
                    healthy:
                      description: Healthy covers the workload and its traits.
                      type: boolean
                    message:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    scopes:
                      items:
                        description: ObjectReference contains enough information to
                          let you inspect or modify the referred object.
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
                      type: array
                    traits:
                      items:
                        description: TraitStatus is the health of one trait.
                        properties:
                          details:
                            additionalProperties:
                              type: string
                            type: object
                          healthy:
                            type: boolean
                          message:
                            type: string
                          pending:
                            description: Pending is set while a PostDispatch trait
                              waits for its workload.
                            type: boolean
                          type:
                            type: string
                        required:
                        - healthy
                        - type
                        type: object
                      type: array
                    workloadDefinition:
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
                    workloadHealthy:
                      type: boolean
                  required:
                  - healthy
                  - name
                  type: object
                type: array
              status:
                description: Phase is where an Application stands.
                type: string
              workflow:
                description: WorkflowStatus is the state of an Application's current
                  run.
                properties:
                  appRevision:
                    description: 'AppRevision is the run''s key: the publishVersion
                      if there is one, else the revision''s name.'
                    type: string
                  contextBackend:
                    description: ContextBackend names the ConfigMap that holds the
                      run's variables.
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
                    description: Mode is "<steps>-<subSteps>".
                    type: string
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
                          description: ID is random, and stable until the step is
                            restarted.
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
                            description: StepStatus is the recorded state of a step
                              or sub-step.
                            properties:
                              firstExecuteTime:
                                description: FirstExecuteTime is when the step stopped
                                  being pending.
                                format: date-time
                                nullable: true
                                type: string
                              id:
                                description: ID is random, and stable until the step
                                  is restarted.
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
              workflowRestartScheduledAt:
                description: WorkflowRestartScheduledAt is when the workflow is next
                  run again.
                format: date-time
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
