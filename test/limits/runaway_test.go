package limits_test

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/controller"
)

const (
	ranAway = "the evaluation ran away: it took more than"
	imports = "import \"list\"\n"
	// slow takes about a second, so that what a real controller leaves to its restart ends by itself.
	slow      = "200"
	configMap = `output: {apiVersion: "v1", kind: "ConfigMap", data: {}}` + "\n"
)

// matches is an expression that takes time in step with n, and no memory.
func matches(n string) string {
	return fmt.Sprintf(`len([for i in list.Range(0, %s, 1) if "x"*50000 =~ "(x+x+)+y" {i}])`, n)
}

func underRace() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// shortLimit is far above what honest templates take, and far below what slow ones do.
func shortLimit() time.Duration {
	if underRace() {
		return time.Second
	}
	return 100 * time.Millisecond
}

// restartAfter checks that the controller stops for a subject, and starts another.
func (w *world) restartAfter(subject string) {
	w.Helper()
	if err := w.awaitEnd(); !errors.Is(err, controller.ErrRunaway) || !strings.Contains(err.Error(), subject) {
		w.Fatalf("want a runaway of %s, got: %v", subject, err)
	}
	w.start()
}

// Each restart meets all the earlier culprits again, and would stop for them if it had forgotten one.
func TestARunawayFailsItsOwnerAndIsNotStartedAgain(t *testing.T) {
	w := newWorld(t, controller.Options{MaxEvaluationTime: shortLimit()})
	w.deploy("bystander", steps("{name: hold, type: suspend}"))
	w.await("bystander", v1beta1.PhaseWorkflowSuspending)

	w.define("Component", "matches", imports+configMap+"count: "+matches("parameter.size"), "")
	w.deploy("render", "components: [{name: a, type: matches, properties: {size: "+slow+"}}]")
	w.restartAfter(`component "a" of ` + w.namespace + "/render")
	w.await("render", v1beta1.PhaseWorkflowFailed, `component "a": `+ranAway)

	w.deploy("output", steps(fmt.Sprintf("{name: s, type: print-message-in-status, properties: {message: hi}, outputs: [{name: o, valueFrom: %q}]}", imports+matches(slow))))
	w.restartAfter(`step "s"`)
	w.await("output", v1beta1.PhaseWorkflowFailed, ranAway)

	w.deploy("condition", steps(fmt.Sprintf("{name: s, type: suspend, if: %q}", imports+matches(slow)+" == 0")))
	w.restartAfter("`if` of step \"s\"")
	w.await("condition", v1beta1.PhaseRunning, "skipped", ranAway)

	w.define("Component", "judged", configMap, fmt.Sprintf("status: {healthPolicy: %q}", imports+"isHealth: "+matches("parameter.size")+" == 0"))
	w.deploy("health", "components: [{name: b, type: judged, properties: {size: "+slow+"}}]")
	w.restartAfter(`the status of component "b"`)
	w.await("health", v1beta1.PhaseRunningWorkflow, ranAway)

	w.define("WorkflowStep", "constant", imports+"count: "+matches(slow), "")
	w.restartAfter(`definition "constant"`)
	w.deploy("compile", steps("{name: s, type: constant}"))
	w.await("compile", v1beta1.PhaseWorkflowFailed, ranAway)

	w.deploy("render", "components: [{name: a, type: matches, properties: {size: 2}}]")
	w.await("render", v1beta1.PhaseRunning)
	w.define("WorkflowStep", "constant", "count: 0", "")
	w.await("compile", v1beta1.PhaseRunning)
	w.await("bystander", v1beta1.PhaseWorkflowSuspending)
}
