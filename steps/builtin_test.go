package steps_test

import (
	"errors"
	"strings"
	"testing"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/providers/multicluster"
	"github.com/lateen-dev/lateen/providers/standard"
	"github.com/lateen-dev/lateen/steps"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func TestBuiltinStepsCompileAndExplainTheirParameters(t *testing.T) {
	all, err := steps.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	compiler := definitions.NewCompiler(standard.Packages())
	for _, definition := range all {
		if _, err := compiler.CompileDefinition(definition); err != nil {
			t.Errorf("%s: %v", definition.Name, err)
		}
		if definition.Description() == "" || definition.Namespace != "vela-system" || definition.Type != v1beta1.WorkflowStepType {
			t.Errorf("%s is not a described step of the system namespace", definition.Name)
		}
		file, err := parser.ParseFile(definition.Name, definition.Source, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, field := range parametersIn(file) {
			if comments := ast.Comments(field); len(comments) == 0 || !strings.Contains(comments[0].Text(), "+usage=") {
				t.Errorf("%s: parameter %v has no usage", definition.Name, field.Label)
			}
		}
	}
}

func parametersIn(file *ast.File) (fields []*ast.Field) {
	for _, decl := range file.Decls {
		top, ok := decl.(*ast.Field)
		if !ok {
			continue
		}
		inPlace, ok := top.Value.(*ast.StructLit) // and not a schema of a package
		if name, _, _ := ast.LabelName(top.Label); ok && name == "parameter" {
			for _, inner := range inPlace.Elts {
				fields = append(fields, inner.(*ast.Field))
			}
		}
	}
	return fields
}

func TestApplyComponent(t *testing.T) {
	run := steptest.Builtin(t, "apply-component", `
properties: {component: web, cluster: east, value: {name: web, type: webservice, properties: {image: old, port: 80}}}
inputs: [{from: image, parameterKey: value.properties.image}]
outputs: [{name: workload, valueFrom: output.kind}, {name: service, valueFrom: outputs.service.kind}, {name: call, valueFrom: apply.$returns.output.kind}]`)
	run.Values = map[string]engine.Value{"image": {JSON: "new"}}
	run.App.Unhealthy = map[string]string{"web": "web cannot pull its image"}
	if result := run.Expect(engine.Waiting, "web cannot pull its image"); !result.Watched || len(result.Warnings) > 0 {
		t.Errorf("got %+v, want a watched wait without warnings", result)
	}
	run.App.Unhealthy = nil
	run.Succeed("workload: Deployment, service: Service, call: Deployment")
	target := run.App.Applied[0]
	steptest.Equal(t, []any{target.Component, target.Cluster, target.Patch.Exists()}, "[{name: web, type: webservice, properties: {image: new, port: 80}}, east, false]")
}

func TestDeploy(t *testing.T) {
	run := steptest.Builtin(t, "deploy", "properties: {auto: false, policies: [east]}")
	gate := run.Expect(engine.Suspended, `approval to the deploy step "step"`).Gate
	steptest.Equal(t, run.App.Deployed, "null")

	run.Released[gate], run.App.Unhealthy = true, map[string]string{"": "east/web is not healthy"}
	run.Expect(engine.Waiting, "east/web is not healthy")
	run.App.Unhealthy = nil
	run.Succeed("")
	steptest.Equal(t, run.App.Deployed[0], "{policies: [east], parallelism: 5, ignoreTerraformComponent: true, inlinePolicies: []}")
}

func TestSuspendStep(t *testing.T) {
	steptest.Builtin(t, "suspend", "").Expect(engine.Suspended, "Suspended by field suspend")
	steptest.Builtin(t, "suspend", "properties: {duration: 0s}").Succeed("")
	steptest.Builtin(t, "suspend", "properties: {duration: soon}").Expect(engine.Failed, `invalid duration "soon"`)

	run := steptest.Builtin(t, "suspend", "properties: {duration: 90s, message: Check the dashboards, name: alias}")
	result := run.Expect(engine.Suspended, "Check the dashboards")
	if result.After.Seconds() != 90 {
		t.Errorf("holds for %s", result.After)
	}
	run.Released[result.Gate] = true
	run.Succeed("")
}

func TestApplyAndReadObject(t *testing.T) {
	apply := steptest.Builtin(t, "apply-object", `
properties: {value: {apiVersion: v1, kind: ConfigMap, metadata: {name: flags}, data: {beta: "on"}}}
outputs: [{name: namespace, valueFrom: apply.$returns.value.metadata.namespace}]`)
	apply.Succeed("namespace: default")

	const step = `
properties: {apiVersion: v1, kind: ConfigMap, name: flags}
outputs: [{name: old, valueFrom: 'output.value.data["beta"]'}, {name: new, valueFrom: output.$returns.value.data.beta}]`
	read := steptest.Builtin(t, "read-object", step)
	read.Expect(engine.Succeeded, "failed to get output from")
	read.Cluster.Objects = apply.Cluster.Objects
	read.Succeed(`old: "on", new: "on"`)
}

func TestApplyDeployment(t *testing.T) {
	run := steptest.Builtin(t, "apply-deployment", "{properties: {image: nginx, replicas: 2, cmd: [serve]}, outputs: [{name: ready, valueFrom: output.value.status.readyReplicas}]}")
	run.Expect(engine.Waiting, "0 of 2 replicas ready")
	steptest.Equal(t, run.Cluster.Field(t, "Deployment prod/step", "spec"), `
replicas: 2
selector: {matchLabels: {workflow.oam.dev/step-name: shop-step}}
template:
  metadata: {labels: {workflow.oam.dev/step-name: shop-step}}
  spec: {containers: [{name: step, image: nginx, command: [serve]}]}`)
	run.Cluster.SetStatus(t, "Deployment prod/step", "readyReplicas: 2")
	run.Succeed("ready: 2")

	steptest.Builtin(t, "apply-deployment", "properties: {image: nginx, replicas: 0}").Succeed("")
}

func TestExportSteps(t *testing.T) {
	for _, test := range []struct{ step, properties, key, field, want string }{
		{"export2config", "{configName: c, data: {a: b}}", "ConfigMap prod/c", "data", "{a: b}"},
		{"export2config", "{configName: c, namespace: dev, cluster: east, data: {a: b}}", "east:ConfigMap dev/c", "data", "{a: b}"},
		{"export2secret", "{secretName: s, data: {a: b}}", "Secret prod/s", "stringData", "{a: b}"},
		{"export2secret", "{secretName: s, type: example.com/own}", "Secret prod/s", "type", "example.com/own"},
		{"export2secret", "{secretName: s, kind: docker-registry, data: {.dockerconfigjson: x}}", "Secret prod/s", "type", "kubernetes.io/dockerconfigjson"},
		{
			"export2secret", "{secretName: s, kind: docker-registry, data: {a: b}, dockerRegistry: {username: u, password: p, server: r.test}}", "Secret prod/s", "stringData",
			`{a: b, .dockerconfigjson: '{"auths":{"r.test":{"username":"u","password":"p","auth":"dTpw"}}}'}`,
		},
		{"export-data", "{data: {a: b}}", "ConfigMap prod/shop", "data", "{a: b}"},
		{"export-data", "{kind: Secret, name: s, topology: far, data: {a: b}}", "west:Secret prod/s", "stringData", "{a: b}"},
		{"export-service", "{ip: 192.0.2.7, port: 80, targetPort: 8080}", "Service prod/shop", "spec.ports", "[{protocol: TCP, port: 80, targetPort: 8080}]"},
		{"export-service", "{ip: 192.0.2.7, port: 80, targetPort: 8080, topology: far}", "east:Endpoints prod/shop", "subsets", "[{addresses: [{ip: 192.0.2.7}], ports: [{port: 8080}]}]"},
	} {
		t.Run(test.step, func(t *testing.T) {
			run := steptest.Builtin(t, test.step, "properties: "+test.properties)
			run.App.Topologies = map[string][]multicluster.Placement{"far": {{Cluster: "east"}, {Cluster: "west"}}}
			run.Succeed("")
			steptest.Equal(t, run.Cluster.Field(t, test.key, test.field), test.want)
		})
	}
}

func TestPrintMessageInStatus(t *testing.T) {
	steptest.Builtin(t, "print-message-in-status", "properties: {message: All done}").Expect(engine.Succeeded, "All done")
}

const database = "{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: db, namespace: data}}"

func TestDependsOnApp(t *testing.T) {
	run := steptest.Builtin(t, "depends-on-app", "properties: {name: db, namespace: data}")
	run.Expect(engine.Waiting, "Application data/db does not exist")
	run.Cluster.Put(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: db, namespace: data}, data: {application: '"+database+"'}}")
	run.Expect(engine.Waiting, "has not started")
	run.Cluster.SetStatus(t, "Application data/db", "status: runningWorkflow")
	run.Expect(engine.Waiting, "is runningWorkflow")
	run.Cluster.SetStatus(t, "Application data/db", "status: running")
	run.Succeed("")
}

func TestDependsOnAppAppliesNothingWhenItCannotRead(t *testing.T) {
	run := steptest.Builtin(t, "depends-on-app", "properties: {name: db, namespace: data}")
	run.Cluster.Err = forbidden()
	run.Expect(engine.Failed, "forbidden")
	steptest.Equal(t, run.Cluster.Requests, "[get Application data/db]")
}

func TestCollectServiceEndpoints(t *testing.T) {
	for properties, want := range map[string]string{
		"{}":                                 "url: 'http://web.prod:80', count: 3",
		"{port: 9090}":                       "url: 'http://web.prod:9090', count: 1",
		"{portName: metrics}":                "url: 'http://web.prod:9090', count: 1",
		"{outer: true, protocal: https}":     "url: 'https://lb.example.test:443', count: 1",
		"{outer: false, components: [edge]}": "url: 'http://lb.example.test:443', count: 1",
		"{portName: other}":                  "",
	} {
		run := steptest.Builtin(t, "collect-service-endpoints", "{properties: "+properties+", outputs: [{name: url, valueFrom: value.url}, {name: count, valueFrom: len(outputs.endpoints)}]}")
		run.Cluster.Put(t, `{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: shop, namespace: prod}, status: {appliedResources: [
			{apiVersion: v1, kind: Service, namespace: prod, name: web}, {apiVersion: v1, kind: Service, namespace: prod, name: edge}]}}`,
			"{apiVersion: v1, kind: Service, metadata: {name: web, namespace: prod}, spec: {ports: [{port: 80}, {name: metrics, port: 9090}]}}",
			`{apiVersion: v1, kind: Service, metadata: {name: edge, namespace: prod, labels: {app.oam.dev/component: edge}},
			spec: {type: LoadBalancer, ports: [{name: tls, port: 443}]}, status: {loadBalancer: {ingress: [{hostname: lb.example.test}]}}}`)
		if want == "" {
			run.Expect(engine.Waiting, "no matching endpoint")
		} else {
			run.Succeed(want)
		}
	}
}

func TestGenerateJDBCConnection(t *testing.T) {
	run := steptest.Builtin(t, "generate-jdbc-connection", "{properties: {name: db}, outputs: [{name: env, valueFrom: env}]}")
	run.Expect(engine.Errored, `"db" not found`)
	run.Cluster.Put(t, "{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: default}, data: {DB_HOST: aA==}}")
	run.Expect(engine.Errored, "DB_PORT")
	run.Cluster.Put(t, "{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: default}, data: {DB_HOST: aA==, DB_PORT: MQ==, DB_NAME: ZA==, DB_USER: dQ==, DB_PASSWORD: cA==}}")
	result := run.Succeed("env: [{name: url, value: 'jdbc://h:1/d?characterEncoding=utf8&useSSL=false'}, {name: username, value: u}, {name: password, value: p}]")
	if !result.Outputs["env"].Secret {
		t.Error("the password would be stored in a ConfigMap")
	}
}

func TestCleanJobs(t *testing.T) {
	for properties, left := range map[string]string{
		"{}":                        "[Job dev/own, Pod prod/other]",
		"{labelselector: {}}":       "[Job dev/own, Pod prod/other]",
		"{labelselector: {app: x}}": "[Job dev/own, Job prod/own, Pod prod/own]",
		"{namespace: dev}":          "[Job prod/own, Pod prod/other, Pod prod/own]",
	} {
		run := steptest.Builtin(t, "clean-jobs", "properties: "+properties)
		run.Cluster.Put(t,
			"{apiVersion: batch/v1, kind: Job, metadata: {name: own, namespace: prod, labels: {workflow.oam.dev/name: shop}}}",
			"{apiVersion: batch/v1, kind: Job, metadata: {name: own, namespace: dev, labels: {workflow.oam.dev/name: shop}}}",
			"{apiVersion: v1, kind: Pod, metadata: {name: own, namespace: prod, labels: {workflow.oam.dev/name: shop}}}",
			"{apiVersion: v1, kind: Pod, metadata: {name: other, namespace: prod, labels: {app: x}}}")
		run.Succeed("")
		steptest.Equal(t, run.Cluster.Keys(), left)
	}
}

func TestVelaCLI(t *testing.T) {
	run := steptest.Builtin(t, "vela-cli", `
properties:
  command: [vela, ls]
  storage:
    secret: [{name: a, secretName: s, mountPath: /a}, {name: a, secretName: s, mountPath: /b, subPath: key}]
    hostPath: [{name: h, path: /var/log, mountPath: /log}]`)
	const job = "Job prod/shop-step-" + steptest.StepID
	run.Expect(engine.Waiting, "has not finished")
	steptest.Equal(t, run.Cluster.Field(t, job, "spec.template.spec"), `
restartPolicy: Never
containers:
- name: vela
  image: oamdev/vela-cli:v1.6.4
  command: [vela, ls]
  volumeMounts: [{name: secret-a, mountPath: /a}, {name: secret-a, mountPath: /b, subPath: key}, {name: hostpath-h, mountPath: /log}]
volumes:
- {name: secret-a, secret: {secretName: s, defaultMode: 420}}
- {name: hostpath-h, hostPath: {path: /var/log, type: Directory}}`)
	steptest.Equal(t, steptest.Tree(t, run.Memory.Note("logConfig")), "step: {source: {resources: [{namespace: prod, labelSelector: {workflow.oam.dev/step-name: shop-step}}]}}")

	run.Cluster.SetStatus(t, job, "failed: 1")
	run.Expect(engine.Waiting, "has not finished")
	run.Cluster.SetStatus(t, job, `{failed: 3, conditions: [{type: Failed, status: "True", message: too many pods failed}]}`)
	run.Expect(engine.Failed, "failed: too many pods failed")
	run.Cluster.SetStatus(t, job, "succeeded: 1")
	run.Succeed("")
}

func TestVelaCLINamesAndAccounts(t *testing.T) {
	long := strings.Repeat("x", 46)
	for step, job := range map[string]string{
		"properties: {command: [a], serviceAccountName: kubevela-vela-core}": "Job vela-system/shop-step-",
		"properties: {command: [a], serviceAccountName: deployer}":           "Job prod/shop-step-",
		"{name: " + long + "-and-more, properties: {command: [a]}}":          "Job prod/shop-" + long + "-",
	} {
		run := steptest.Builtin(t, "vela-cli", step)
		run.Expect(engine.Waiting, "")
		steptest.Equal(t, run.Cluster.Keys(), "["+job+steptest.StepID+"]")
	}
}

func TestBuildPushImage(t *testing.T) {
	const pod = "Pod prod/shop-" + steptest.StepID + "-kaniko"
	run := steptest.Builtin(t, "build-push-image", `
properties: {context: {git: "git://example.test/app"}, image: r.test/app, platform: linux/arm64, buildArgs: [A=1], credentials: {git: {name: g, key: token}, image: {name: i}}}
outputs: [{name: phase, valueFrom: read.$returns.value.status.phase}]`)
	run.Expect(engine.Waiting, "is Pending")
	steptest.Equal(t, run.Cluster.Field(t, pod, "spec"), `
restartPolicy: Never
containers:
- name: kaniko
  image: oamdev/kaniko-executor:v1.9.1
  args: [--dockerfile=./Dockerfile, "--context=git://example.test/app#refs/heads/master", --destination=r.test/app, --verbosity=info, --customPlatform=linux/arm64, --build-arg=A=1]
  env: [{name: GIT_TOKEN, valueFrom: {secretKeyRef: {name: g, key: token}}}]
  volumeMounts: [{name: registry, mountPath: /kaniko/.docker/}]
volumes: [{name: registry, secret: {secretName: i, items: [{key: .dockerconfigjson, path: config.json}]}}]`)
	run.Cluster.SetStatus(t, pod, "phase: Failed")
	run.Expect(engine.Failed, "The build failed")
	run.Cluster.SetStatus(t, pod, "phase: Succeeded")
	run.Succeed("phase: Succeeded")

	plain := steptest.Builtin(t, "build-push-image", `{properties: {context: "s3://b/c.tgz", image: i}, outputs: [{name: flag, valueFrom: "kaniko.$params.value.spec.containers[0].args[1]"}]}`)
	steptest.Equal(t, plain.Expect(engine.Waiting, "").Outputs["flag"].JSON, "--context=s3://b/c.tgz")
}

func TestRestartWorkflow(t *testing.T) {
	for properties, want := range map[string]string{
		"{at: '2031-01-01T00:00:00Z'}": "2031-01-01T00:00:00Z",
		"{after: 90s}":                 "2030-01-02T03:05:35Z",
		"{after: 2d}":                  "2030-01-04T03:04:05Z",
		"{every: 5m}":                  "5m",
		"{every: 2d}":                  "48h",
	} {
		run := steptest.Builtin(t, "restart-workflow", "properties: "+properties)
		run.Cluster.Put(t, "{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: shop, namespace: prod, annotations: {own: kept, app.oam.dev/restart-workflow: 1h}}}")
		run.Succeed("")
		steptest.Equal(t, run.Cluster.Field(t, "Application prod/shop", "metadata.annotations"), "{own: kept, app.oam.dev/restart-workflow: '"+want+"'}")
		steptest.Equal(t, run.Cluster.Keys(), "[Application prod/shop]")
	}
	steptest.Builtin(t, "restart-workflow", "").Expect(engine.Failed, "exactly one of at, after and every; there are 0")
	steptest.Builtin(t, "restart-workflow", "properties: {after: 1s, every: 1s}").Expect(engine.Failed, "there are 2")
	steptest.Builtin(t, "restart-workflow", "properties: {after: soon}").Expect(engine.Failed, "parameter after")
}

func TestStepsThatApplyManyComponents(t *testing.T) {
	for _, test := range []struct {
		step, properties, applied string
		outcome                   engine.Outcome
	}{
		{"apply-application", "{}", "[web@, db@]", engine.Waiting},
		{"apply-application-in-parallel", "{}", "[web@, db@]", engine.Succeeded},
		{"apply-remaining", "{}", "[db@, web@]", engine.Waiting},
		{"apply-remaining", "{exceptions: [web]}", "[db@]", engine.Succeeded},
		{"deploy2runtime", "{}", "[db@east, web@east]", engine.Waiting},
		{"deploy2runtime", "{clusters: [a, b]}", "[db@a, web@a, db@b, web@b]", engine.Waiting},
	} {
		t.Run(test.step, func(t *testing.T) {
			run := steptest.Builtin(t, test.step, "properties: "+test.properties)
			run.App.Spec.Components = []v1beta1.Component{{Name: "web", Type: "webservice"}, {Name: "db", Type: "worker"}}
			run.App.Unhealthy, run.App.Remote = map[string]string{"web": "web is starting"}, []string{"east"}
			run.Expect(test.outcome, "")
			var applied []string
			for _, target := range run.App.Applied {
				applied = append(applied, target.Component.Name+"@"+target.Cluster)
			}
			steptest.Equal(t, applied, test.applied)
		})
	}
}

func TestApplyAndReadApp(t *testing.T) {
	for _, properties := range []string{"{data: " + database + "}", "{ref: {name: apps}}"} {
		run := steptest.Builtin(t, "apply-app", "{properties: "+properties+", outputs: [{name: phase, valueFrom: app.apply.value.status.status}]}")
		run.Cluster.Put(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: apps, namespace: prod}, data: {application: '"+database+"'}}")
		run.Cluster.Admit = func(object *unstructured.Unstructured) { object.SetGeneration(2) }
		run.Expect(engine.Waiting, "Application db is not running")
		run.Cluster.SetStatus(t, "Application data/db", "{status: running, observedGeneration: 1}")
		run.Expect(engine.Waiting, "")
		run.Cluster.SetStatus(t, "Application data/db", "{status: running, observedGeneration: 2}")
		run.Succeed("phase: running")
	}
	steptest.Builtin(t, "apply-app", "").Expect(engine.Failed, "exactly one of data and ref")

	read := steptest.Builtin(t, "read-app", "{properties: {name: db, namespace: data}, outputs: [{name: kind, valueFrom: read.value.kind}]}")
	read.Expect(engine.Succeeded, "not found")
	read.Cluster.Put(t, database)
	read.Succeed("kind: Application")
}

func TestApplyJob(t *testing.T) {
	run := steptest.Builtin(t, "apply-job", "{properties: {value: {metadata: {name: migrate}}}, outputs: [{name: done, valueFrom: apply.value.status.succeeded}]}")
	run.Expect(engine.Waiting, "Job migrate has not finished")
	run.Cluster.SetStatus(t, "Job default/migrate", `{failed: 1, conditions: [{type: Failed, status: "False"}]}`)
	run.Expect(engine.Waiting, "")
	run.Cluster.SetStatus(t, "Job default/migrate", `conditions: [{type: Failed, status: "True", message: out of time}]`)
	run.Expect(engine.Failed, "Job migrate failed: out of time")
	run.Cluster.SetStatus(t, "Job default/migrate", `{succeeded: 1, conditions: [{type: Complete, status: "True"}]}`)
	run.Succeed("done: 1")
}

func forbidden() error {
	return apierrors.NewForbidden(schema.GroupResource{Resource: "things"}, "x", errors.New("no"))
}
