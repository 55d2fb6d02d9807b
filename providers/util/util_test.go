package util_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/go-logr/logr"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/telemetry"
	"github.com/lateen-dev/lateen/providers/util"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func TestPatchK8sObject(t *testing.T) {
	steptest.Call(t, "util", "#PatchK8sObject", `
		value: env: [{name: "A", value: "1"}]
		patch: {
			// +patchKey=name
			env: [{name: "B", value: "2"}]
		}`, "$returns").Succeed("out: {result: {env: [{name: A, value: '1'}, {name: B, value: '2'}]}}")
	steptest.Call(t, "util", "#PatchK8sObject", "value: a: 1, patch: a: 2", `call.$returns.err =~ "already 1"`).Succeed("out: true")
	steptest.Call(t, "util", "#PatchK8sObject", "value: a: int, patch: {}", "").Expect(engine.Failed, "needs a value")
}

func TestConvertString(t *testing.T) {
	steptest.Call(t, "util", "#ConvertString", "bt: 'héllo'", "$returns.str").Succeed("out: héllo")
}

// shown returns what `vela workflow logs` would print of the lines that an attempt logs.
func shown(t *testing.T, run *steptest.Run) (texts []string) {
	t.Helper()
	var out strings.Builder
	log, err := telemetry.NewLogger(&out, "text", 0)
	if err != nil {
		t.Fatal(err)
	}
	ctx, _ := telemetry.StartPass(logr.NewContext(t.Context(), log), log, "step_name", "step")
	if result := run.Attempt(ctx); result.Outcome != engine.Succeeded {
		t.Fatalf("got %+v", result)
	}
	quoted := regexp.MustCompile(`"((?:[^"\\]|\\.)*)"`)
	for line := range strings.Lines(out.String()) {
		if strings.Contains(line, `stepSessionID="`+steptest.StepID+`"`) && strings.Contains(line, "prod/shop") && strings.Contains(line, "cue logs") {
			texts = append(texts, quoted.FindStringSubmatch(line)[1])
		}
	}
	return texts
}

func TestLogLinesMatchWhatTheVelaCLILooksFor(t *testing.T) {
	for params, want := range map[string]string{
		`data: "hello"`:           "[hello]",
		`data: "two\nlines"`:      `['two\nlines']`,
		`data: {a: 1}, level: 1`:  `['{\"a\":1}']`,
		`data: "quiet", level: 4`: "null",
	} {
		run := steptest.Call(t, "util", "#Log", params, "")
		steptest.Equal(t, shown(t, run), want)
		steptest.Equal(t, steptest.Tree(t, run.Memory.Note(util.LogConfigKey)), "step: {data: true}")
	}
}

func TestLogMasksSecrets(t *testing.T) {
	run := steptest.Template(t, "import \"vela/util\"\n"+`log: util.#Log & {$params: data: token: parameter.token}`, "inputs: [{from: token, parameterKey: token}]")
	run.Values = map[string]engine.Value{"token": {JSON: `open "sesame"`, Secret: true}}
	steptest.Equal(t, shown(t, run), `['{\"token\":\"[redacted]\"}']`)
}

func TestLogRecordsItsSourceBesideOtherSteps(t *testing.T) {
	run := steptest.Call(t, "util", "#Log", `source: url: "http://logs.example.test"`, "")
	run.Memory.SetNote(util.LogConfigKey, `{"other": {"data": true}}`, false)
	run.Succeed("")
	steptest.Equal(t, steptest.Tree(t, run.Memory.Note(util.LogConfigKey)), "{other: {data: true}, step: {source: {url: 'http://logs.example.test'}}}")
}
