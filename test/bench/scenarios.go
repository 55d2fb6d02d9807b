package main

import (
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func scenarios() map[string]func(*bench) scenario {
	return map[string]func(*bench) scenario{
		"steps":       func(b *bench) scenario { return b.counting("steps", 50, "parameter.record") },
		"steps-floor": (*bench).stepsFloor,
		"chain":       (*bench).chain,
		"wide":        (*bench).wide,
		"burst":       func(b *bench) scenario { return b.fleet("v1") },
		"update":      func(b *bench) scenario { return b.fleet("v2") },
		"restart":     (*bench).restart,
		"idle":        (*bench).idle,
		"delete":      (*bench).deleteFleet,
		"floor":       (*bench).floor,

		"long":       func(b *bench) scenario { return b.counting("long", 500, "parameter.record") },
		"unforeseen": func(b *bench) scenario { return b.counting("unforeseen", 500, `"count-\(next)"`) },
		"calls":      (*bench).calls,
		"traits":     (*bench).traits,
		"large":      (*bench).large,
		"runs":       (*bench).manyRuns,
		"crowded":    (*bench).crowded,
		"clusters":   (*bench).threeClusters,
	}
}

// oneApp times an Application in a namespace of its own.
func (b *bench) oneApp(units int, app *unstructured.Unstructured, after func() error, definitions ...*unstructured.Unstructured) scenario {
	return scenario{
		units:  units,
		before: func() error { return errors.Join(b.createNamespace(app.GetNamespace()), b.put(definitions...)) },
		work:   func() error { return b.deploy(app) },
		after:  after,
	}
}

// countStep takes the expression for its ConfigMap's name.
func countStep(name string) string {
	return `import "vela/kube"
parameter: {from: int, record: string}
next: parameter.from + 1
save: kube.#Apply & {$params: value: {
	apiVersion: "v1"
	kind:       "ConfigMap"
	metadata: {name: ` + name + `, namespace: context.namespace, labels: count: "\(next)"}
}}`
}

// counting is n custom steps in a row, each of which applies a ConfigMap and passes a number on.
func (b *bench) counting(namespace string, n int, name string) scenario {
	steps := list(n, func(i int) string {
		start, inputs := "", fmt.Sprintf("inputs: [{from: n%d, parameterKey: from}]", i-1)
		if i == 0 {
			start, inputs = "from: 0", ""
		}
		return fmt.Sprintf("{name: count-%[1]d, type: %[4]s, outputs: [{name: n%[1]d, valueFrom: next}], properties: {record: count-%[1]d, %[2]s}, %[3]s}", i, start, inputs, namespace)
	})
	return b.oneApp(n, application(namespace, namespace, "components: [], workflow: {steps: ["+steps+"]}"), func() error {
		return errors.Join(b.expect(n, configMaps, namespace, "count"), b.expect(1, configMaps, namespace, fmt.Sprint("count=", n)))
	}, stepDefinition(namespace, countStep(name)))
}

// stepsFloor is the two writes that a step needs whose object cannot be foreseen, with no
// controller: the object's name is added to a tracker, and the object is applied.
func (b *bench) stepsFloor() scenario {
	const n = 50
	tracker := object("{apiVersion: core.oam.dev/v1beta1, kind: ResourceTracker, metadata: {name: steps-floor}, spec: {applicationGeneration: 1}}")
	records := many(n, func(i int) *unstructured.Unstructured {
		return object("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: steps-floor, name: count-%d, labels: {count: '%[1]d'}}}", i)
	})
	return scenario{units: n, before: func() (err error) {
		tracker, err = b.client.Resource(trackers).Create(b.ctx, tracker, metav1.CreateOptions{})
		return errors.Join(err, b.createNamespace("steps-floor"))
	}, work: func() (err error) {
		var entries []any
		for _, record := range records {
			entries = append(entries, map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "namespace": "steps-floor", "name": record.GetName()})
			tracker.Object["spec"] = map[string]any{"applicationGeneration": 1, "managedResources": entries}
			if tracker, err = b.client.Resource(trackers).Update(b.ctx, tracker, metav1.UpdateOptions{}); err != nil {
				return err
			}
			if err := b.put(record); err != nil {
				return err
			}
		}
		return nil
	}}
}

// chain reports the time that is lost on five components in a row, each of which takes startUp.
func (b *bench) chain() scenario {
	const n = 5
	s := b.oneApp(n, inOrder(slowNamespace, "chain", n, "v1"), func() error {
		if b.seen.hasOverlapped() {
			return errors.New("a component was applied before the one before it was ready")
		}
		return b.expectServing(n, slowNamespace, "v1")
	})
	s.waited = n * startUp
	return s
}

func (b *bench) wide() scenario {
	const n = 100
	return b.oneApp(n, application("wide", "wide", webservices("part", n, "v1")), func() error { return b.expectServing(n, "wide", "v1") })
}

func (b *bench) fleet(tag string) scenario {
	apps := many(b.apps, func(i int) *unstructured.Unstructured { return shop("fleet", fmt.Sprint("app", i), tag) })
	return scenario{
		units:  b.apps,
		before: func() error { return b.createNamespace("fleet") },
		work:   func() error { return b.deploy(apps...) },
		after:  func() error { return b.expectServing(3*b.apps, "fleet", tag) },
	}
}

// restart times a new controller until it has delivered one more Application.
func (b *bench) restart() scenario {
	return scenario{units: b.apps, before: func() error {
		b.process.kill()
		b.process = nil
		return nil
	}, work: func() error {
		if err := b.startController(); err != nil {
			return err
		}
		return b.deploy(shop("default", "after-restart", "v1"))
	}}
}

// idle has a unit for each second, so that 10 ms each is 1% of a core.
func (b *bench) idle() scenario {
	const seconds = 30
	return scenario{units: seconds, work: func() error {
		time.Sleep(seconds * time.Second)
		return nil
	}}
}

func (b *bench) deleteFleet() scenario {
	return scenario{units: b.apps, work: func() error {
		err := inParallel(b.apps, func(i int) error {
			return b.client.Resource(applications).Namespace("fleet").Delete(b.ctx, fmt.Sprint("app", i), metav1.DeleteOptions{})
		})
		if err != nil {
			return err
		}
		return b.await("Applications to go", func() bool { return len(in(b.applications, "fleet")) == 0 })
	}, after: func() error {
		return errors.Join(b.expectServing(0, "fleet", ""), b.expect(0, trackers, "", "app.oam.dev/namespace=fleet"))
	}}
}

// floor writes the objects of burst with no controller: what the API server alone costs.
func (b *bench) floor() scenario {
	var objects []*unstructured.Unstructured
	for i := range 3 * b.apps {
		objects = append(objects, object(`{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: floor, name: direct-%[1]d}, spec: {replicas: 2, selector: {matchLabels: {app: a%[1]d}},
			template: {metadata: {labels: {app: a%[1]d}}, spec: {containers: [{name: main, image: "example.test/direct:v1", ports: [{containerPort: 8080}],
			env: [{name: SERVICE, value: direct}], resources: {limits: {cpu: 100m}}}]}}}}`, i),
			object("{apiVersion: v1, kind: Service, metadata: {namespace: floor, name: direct-%[1]d}, spec: {selector: {app: a%[1]d}, ports: [{port: 8080}]}}", i))
	}
	return scenario{units: b.apps, before: func() error { return b.createNamespace("floor") }, work: func() error {
		if err := b.put(objects...); err != nil {
			return err
		}
		return b.await("Deployments", func() bool { return b.ready("floor", "v1") == 3*b.apps })
	}}
}
