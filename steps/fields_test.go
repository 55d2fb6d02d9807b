package steps_test

import (
	"strings"
	"testing"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/providers/standard"
	"github.com/lateen-dev/lateen/steps"
)

// Users' outputs reach into the templates, so these are KubeVela's names.
func TestBuiltinStepsKeepTheirTopLevelFields(t *testing.T) {
	promised := map[string]string{
		"apply-app": "app", "apply-application": "output", "apply-application-in-parallel": "output",
		"apply-component": "output outputs apply", "apply-deployment": "output", "apply-job": "apply", "apply-object": "apply",
		"apply-remaining": "apply", "build-push-image": "kaniko read", "check-metrics": "check", "clean-jobs": "cleanJobs cleanPods",
		"collect-service-endpoints": "value outputs", "depends-on-app": "dependsOn load", "deploy": "suspend deploy",
		"deploy2runtime": "app", "export-data": "object apply", "export-service": "objects apply", "export2config": "apply",
		"export2secret": "secret", "generate-jdbc-connection": "env", "notification": "ding lark slack email0",
		"print-message-in-status": "msg", "read-app": "read", "read-object": "output", "request": "req response",
		"restart-workflow": "job", "step-group": "", "suspend": "suspend", "vela-cli": "job", "webhook": "data webhook",
	}
	all, err := steps.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	compiler := definitions.NewCompiler(standard.Packages())
	for _, definition := range all {
		template, err := compiler.CompileDefinition(definition)
		if err != nil {
			t.Fatal(err)
		}
		value := template.Fill(map[string]any{"auto": false}, nil)
		for field := range strings.FieldsSeq(promised[definition.Name]) {
			if !value.LookupPath(cue.ParsePath(field)).Exists() {
				t.Errorf("%s has no field %s", definition.Name, field)
			}
		}
		delete(promised, definition.Name)
	}
	if len(promised) > 0 {
		t.Errorf("these steps are missing: %v", promised)
	}
}
