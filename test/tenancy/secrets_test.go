package tenancy_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// plant makes the Secret "planted", and returns its password.
func (w *world) plant() string {
	password := "pw-" + w.home + "-0f3c9a7e"
	w.tenant.apply("{%s, metadata: {name: planted}, stringData: {password: %s}}", secret, password)
	return password
}

// sweep looks for a secret wherever it must not be.
func (w *world) sweep(password string) {
	log, err := os.ReadFile(logFile)
	w.must(err)
	places := map[string]string{"the log": string(log), "a span": w.traces()}
	for _, kind := range []schema.GroupVersionKind{
		v1beta1.GroupVersion.WithKind("Application"), v1alpha1.GroupVersion.WithKind("WorkflowRun"), corev1.SchemeGroupVersion.WithKind("Event"),
		v1beta1.GroupVersion.WithKind("ApplicationRevision"), v1beta1.GroupVersion.WithKind("ResourceTracker"),
		corev1.SchemeGroupVersion.WithKind("ConfigMap"), appsv1.SchemeGroupVersion.WithKind("ControllerRevision"),
	} {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind)
		w.must(w.admin.cluster.List(w.Context(), list))
		for _, object := range list.Items {
			places[kind.Kind+" "+object.GetName()+" "+object.GetNamespace()] = w.decompressed(object)
		}
	}
	for place, text := range places {
		for _, form := range spellings(password) {
			if at := strings.Index(text, form); at >= 0 {
				w.Errorf("%s holds the secret: %s", place, text[max(at-300, 0):at+len(form)])
			}
		}
	}
}

// traces returns all spans, once those of a later run show that the earlier ones have been sent.
func (w *world) traces() (text string) {
	w.tenant.apply("%s", run("last", "{name: last-in-$home, type: print-message-in-status, properties: {message: done}}"))
	w.eventually(func() error {
		all, err := json.Marshal(spans.GetSpans())
		if text = string(all); !strings.Contains(text, "last-in-"+w.home) {
			return errors.Join(errors.New("the last run has no span"), err)
		}
		return nil
	})
	return text
}

// spellings include what base64 makes of a text at each of its three offsets.
func spellings(text string) []string {
	forms := []string{text}
	for skip := range 3 {
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(text[skip:][:(len(text)-skip)/3*3])))
	}
	return forms
}

func (w *world) decompressed(object unstructured.Unstructured) string {
	parts := []any{object.Object}
	switch object.GetKind() {
	case "ApplicationRevision":
		var typed v1beta1.ApplicationRevision
		w.must(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed))
		parts = append(parts, typed.Spec.Snapshot)
	case "ResourceTracker":
		var typed v1beta1.ResourceTracker
		w.must(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed))
		parts = append(parts, typed.Spec.ManagedResources, typed.Spec.Components)
	}
	text, err := json.Marshal(parts)
	w.must(err)
	return string(text)
}

const (
	readStep = `{name: read, type: read-object, properties: {apiVersion: v1, kind: Secret, name: planted, namespace: $home},
		outputs: [{name: password, valueFrom: 'output.$returns.value.data.password'}]}`
	vaultDefinition = `import "encoding/base64"
		parameter: {password: string, padding: *"" | string}
		output: {apiVersion: "v1", kind: "Secret", stringData: url: "db://\(base64.Decode(null, parameter.password))"}
		outputs: padding: {apiVersion: "v1", kind: "ConfigMap", data: padding: parameter.padding}`
	debug = "policies: [{name: debug, type: debug}]"
)

func (w *world) expectCopy(name, password string) {
	copied, err := w.admin.find(secret, w.home, name)
	w.must(err)
	encoded, _, _ := unstructured.NestedString(copied.Object, "data", "url")
	if got, _ := base64.StdEncoding.DecodeString(encoded); string(got) != "db://"+password {
		w.Errorf("the Secret %s holds %q", name, got)
	}
}

func TestASecretFedIntoAComponentIsOnlyInSecrets(t *testing.T) {
	// The padding has the tracker and the revision compressed.
	for name, padding := range map[string]string{"plain": "none", "compressed": strings.Repeat("x", 70<<10)} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			password := w.plant()
			w.tenant.apply("%s", definition("Component", "vault", vaultDefinition))
			shop := w.tenant.apply("%s", app("shop", fmt.Sprintf(`%s, components: [
				{name: db, type: vault, externalRevision: db-v1, properties: {padding: %s}, inputs: [{from: password, parameterKey: password}]}],
				workflow: {steps: [%s, {name: db, type: apply-component, properties: {component: db}}]}`, debug, padding, readStep)))
			w.await(shop, running)
			w.expectCopy("db", password)
			w.sweep(password)
		})
	}
}

func TestASecretPassedBetweenComponentsIsOnlyInSecrets(t *testing.T) {
	for name, workflow := range map[string]string{"steps": "", "deploy": ", workflow: {steps: [{name: all, type: deploy, properties: {policies: []}}]}"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			password := w.plant()
			w.tenant.apply("%s", definition("Component", "vault", vaultDefinition))
			w.tenant.apply("%s", definition("Component", "reader", `import "vela/kube"
				got: kube.#Get & {$params: resource: {apiVersion: "v1", kind: "Secret", metadata: {name: "planted", namespace: context.namespace}}}
				output: {apiVersion: "v1", kind: "Secret", data: got.$returns.data}`))
			shop := w.tenant.apply("%s", app("shop", debug+`, components: [
				{name: first, type: reader, outputs: [{name: password, valueFrom: output.data.password}]},
				{name: db, type: vault, inputs: [{from: password, parameterKey: `+map[string]string{"steps": "", "deploy": "properties."}[name]+`password}]}]`+workflow))
			w.await(shop, running)
			w.expectCopy("db", password)
			w.sweep(password)
		})
	}
}

func TestACopiedSecretIsOnlyInSecrets(t *testing.T) {
	w := newWorld(t)
	password := w.plant()
	w.grant(w.tenant, w.away, "cluster-admin")
	w.await(w.tenant.apply("%s", app("shop", debug+`, components: [{name: copy, type: ref-objects, properties: {objects: [{resource: secret, name: planted}]}}],
		workflow: {steps: [{name: copy, type: apply-component, properties: {component: copy, namespace: $away}}]}`)), running)
	w.awaitExists(secret, w.away, "planted", true)
	w.sweep(password)
}

func TestASecretIsMaskedInWhatStepsSayAndHear(t *testing.T) {
	w := newWorld(t)
	password := w.plant()
	echo := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		_, _ = io.WriteString(out, fmt.Sprintf(`{"heard": %q}`, request.Header.Get("Token")))
	}))
	defer echo.Close()
	steps := readStep + fmt.Sprintf(`,
		{name: call, type: request, properties: {url: %q, method: POST, headersFromSecret: [{header: Token, secret: planted, key: password}]}, outputs: [{name: heard, valueFrom: response.heard}]},
		{name: say, type: print-message-in-status, inputs: [{from: heard, parameterKey: message}]},
		{name: misuse, type: apply-object, properties: {value: {apiVersion: v1, kind: Secret, metadata: {name: bad, namespace: $home}}}, inputs: [{from: heard, parameterKey: value.data.raw}]}`, echo.URL)
	w.await(w.tenant.apply("%s", app("shop", debug+", components: [], workflow: {steps: ["+steps+"]}")), "[redacted]", "name: misuse phase: failed")
	w.await(w.tenant.apply(`{%s, metadata: {name: job, annotations: {workflowrun.oam.dev/debug: "true"}}, spec: {workflowSpec: {steps: [%s]}}}`, workflowRun, steps),
		"[redacted]", "name: misuse phase: failed")
	w.sweep(password)
}

func TestASecretIsMaskedInWhatDefinitionsSay(t *testing.T) {
	w := newWorld(t)
	password := w.plant()
	w.tenant.apply(`{apiVersion: core.oam.dev/v1beta1, kind: ComponentDefinition, metadata: {name: vault}, spec: {schematic: {cue: {template: %q}},
		status: {customStatus: 'message: "given \(parameter.password), has \(context.output.data.url)"'}}}`, vaultDefinition)
	w.await(w.tenant.apply("%s", app("shop", `components: [{name: db, type: vault, inputs: [{from: password, parameterKey: password}]}],
		workflow: {steps: [`+readStep+`, {name: db, type: apply-component, properties: {component: db}}]}`)), running, "given [redacted], has [redacted]")
	w.tenant.apply("%s", definition("Component", "clumsy", `import "vela/kube"
		got: kube.#Get & {$params: resource: {apiVersion: "v1", kind: "Secret", metadata: {name: "planted", namespace: context.namespace}}}
		output: {apiVersion: "v1", kind: "Secret", data: url: got.$returns.data.password & =~"^db:"}`))
	w.await(w.tenant.apply("%s", app("broken", "components: [{name: other, type: clumsy}]")), "phase: failed", "[redacted]")
	w.sweep(password)
}
