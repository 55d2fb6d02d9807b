package limits_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/providers"
)

func TestAProviderThatPanicsFailsOnlyItsStep(t *testing.T) {
	w := newWorld(t, controller.Options{Providers: providers.Set{{
		Name: "broken", Path: "example.com/broken", Schema: providers.NewSchema("package broken\n#Do: {#provider: \"broken\", #do: \"do\"}"),
		Functions: map[string]providers.Function{"do": {Run: func(context.Context, providers.Call) (any, error) { panic("out of cheese") }}},
	}}})
	const call = "import \"example.com/broken\"\ncall: broken.#Do\n"
	w.define("WorkflowStep", "broken", call, "")
	w.define("Component", "broken", call+configMap, "")
	w.deploy("step", steps("{name: a, type: broken}, {name: b, type: print-message-in-status, if: status.a.failed, properties: {message: carried on}}"))
	w.deploy("component", "components: [{name: a, type: broken}]")
	w.await("step", v1beta1.PhaseWorkflowFailed, "panic: out of cheese", "carried on")
	w.await("component", v1beta1.PhaseWorkflowFailed, "panic: out of cheese")
}

func TestAStatusDoesNotOutgrowTheCluster(t *testing.T) {
	w := newWorld(t, controller.Options{})
	w.define("WorkflowStep", "talk", "import \"vela/builtin\"\nsay: builtin.#Message & {$params: message: \"x\" * 5000}", "")
	talk := "components: [], workflow: {mode: {steps: DAG}, steps: [" + strings.Repeat("{type: talk},", 300) + "]}"

	w.deploy("talkative", talk)
	var size int
	for _, step := range w.await("talkative", v1beta1.PhaseRunning).Status.Workflow.Steps {
		size += len(step.Message)
	}
	if size < 250<<10 || size > 256<<10 {
		t.Errorf("the messages take %d bytes, want nearly 256 KiB", size)
	}

	w.deploy("bulky", talk+", policies: [{name: unused, type: override, properties: {components: [{properties: {pad: "+strings.Repeat("x", 1300<<10)+"}}]}}]")
	w.await("bulky", v1beta1.PhaseWorkflowFailed, "larger than the cluster stores")
}

func TestWhatATemplateSaysIsBounded(t *testing.T) {
	w := newWorld(t, controller.Options{})
	const flood = `"x" * 1000000 + "y" * 1000000`
	w.define("Component", "refusing", configMap+"errs: ["+flood+"]", "")
	w.define("Component", "wordy", configMap, fmt.Sprintf("status: {customStatus: %q, details: %q}", "message: "+flood, "one: "+flood))
	w.define("Component", "detailed", configMap, fmt.Sprintf("status: {details: %q}", imports+`for i in list.Range(0, 101, 1) {"d\(i)": i}`))
	w.deploy("refused", "components: [{name: a, type: refusing}]")
	w.deploy("judged", "components: [{name: b, type: wordy}, {name: c, type: detailed}]")
	w.await("refused", v1beta1.PhaseWorkflowFailed, "xxx...")
	w.await("judged", v1beta1.PhaseRunning, "Message:xxx", "one:xxx", "details: there are 101; the limit is 100")
}
