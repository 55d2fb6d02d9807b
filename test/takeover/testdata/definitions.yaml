apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: server}
spec:
  workload: {type: autodetects.core.oam.dev}
  status:
    healthPolicy: "isHealth: context.output.status.readyReplicas != _|_"
  schematic:
    cue:
      template: |
        parameter: {image: string, env: *{} | {[string]: string}}
        output: {
          apiVersion: "apps/v1", kind: "Deployment"
          spec: {
            selector: matchLabels: app: context.name
            template: metadata: labels: {app: context.name, revision: context.revision}
            template: spec: containers: [{name: "main", image: parameter.image, env: [for k, v in parameter.env {name: k, value: v}]}]
          }
        }
---
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: object}
spec:
  workload: {type: autodetects.core.oam.dev}
  schematic: {cue: {template: "parameter: {...}\noutput: parameter\n"}}
---
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: chore}
spec:
  workload: {type: autodetects.core.oam.dev}
  status: {healthPolicy: "isHealth: context.output.status.succeeded != _|_"}
  schematic:
    cue:
      template: |
        parameter: image: string
        output: {apiVersion: "batch/v1", kind: "Job", spec: template: spec: {restartPolicy: "Never", containers: [{name: "main", image: parameter.image}]}}
---
apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata: {name: port}
spec:
  status: {customStatus: 'message: "port \(context.outputs.port.spec.ports[0].port)"'}
  schematic:
    cue:
      template: |
        parameter: number: int
        outputs: port: {apiVersion: "v1", kind: "Service", spec: {selector: app: context.name, ports: [{port: parameter.number}]}}
---
apiVersion: core.oam.dev/v1beta1
kind: WorkflowStepDefinition
metadata: {name: tell}
spec:
  schematic:
    cue:
      template: |
        import "vela/http"
        parameter: path: string
        call: http.#HTTPDo & {$params: {method: "POST", url: "http://receiver.example" + parameter.path}}
---
apiVersion: core.oam.dev/v1beta1
kind: WorkflowStepDefinition
metadata: {name: ask-twice}
spec:
  schematic:
    cue:
      template: |
        import "vela/http"
        import "vela/builtin"
        parameter: path: string
        call: http.#HTTPDo & {$params: {method: "POST", url: "http://receiver.example" + parameter.path}} @step(1)
        first: builtin.#Suspend & {$params: {}} @step(2)
        second: builtin.#Suspend & {$params: {}} @step(3)
---
apiVersion: core.oam.dev/v1beta1
kind: WorkflowStepDefinition
metadata: {name: give-up}
spec:
  schematic: {cue: {template: "import \"vela/builtin\"\nstop: builtin.#Fail & {$params: message: \"not today\"}\n"}}
---
apiVersion: core.oam.dev/v1beta1
kind: WorkflowStepDefinition
metadata: {name: deploy}
spec:
  schematic:
    cue:
      template: |
        import "vela/multicluster"
        parameter: policies: [...string]
        run: multicluster.#Deploy & {$params: {policies: parameter.policies, parallelism: 2, ignoreTerraformComponent: true}}
