package steps_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func manual(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("../docs/steps.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheManualsStepOpensOneTicketAndPollsIt(t *testing.T) {
	_, example, _ := strings.Cut(manual(t), "```cue\n")
	example, _, _ = strings.Cut(example, "```")
	definition, err := definitions.ParseCUE("steps.md", []byte(example))
	if err != nil {
		t.Fatal(err)
	}
	for state, outcome := range map[string]engine.Outcome{"approved": engine.Succeeded, "rejected": engine.Failed} {
		server := steptest.Serve(t, `{"id": 7}`, `{"state": "open"}`, `{"state": "`+state+`"}`)
		run := steptest.Template(t, definition.Source, "properties: {url: '"+server.URL+"'}")
		run.Expect(engine.Waiting, "Ticket 7 is open")
		run.Expect(outcome, "")
		steptest.Equal(t, server.Lines(), "[POST /, GET /7, GET /7]")
	}
}

func TestAProviderOfOnesOwn(t *testing.T) {
	type person struct {
		Name string `json:"name"`
	}
	run := steptest.Template(t, "import \"example.com/greeter\"\nhi: greeter.#Greet & {$params: name: parameter.name}",
		"{inputs: [{from: name, parameterKey: name}], outputs: [{name: text, valueFrom: hi.$returns}]}")
	run.Extra = providers.Set{{
		Name: "greeter", Path: "example.com/greeter",
		Schema: providers.NewSchema(`package greeter, #Greet: {#provider: "greeter", #do: "greet", $params: name: string, $returns?: string}`),
		Functions: map[string]providers.Function{"greet": providers.Func(func(_ context.Context, _ providers.Call, in person) (string, error) {
			if in.Name == "" {
				return "", providers.Wait("nobody is here")
			}
			return "Hello, " + in.Name, nil
		})},
	}, {Name: "without-a-package"}}
	run.Values = map[string]engine.Value{"name": {JSON: ""}}
	run.Expect(engine.Waiting, "nobody is here")
	run.Values = map[string]engine.Value{"name": {JSON: "Ada"}}
	run.Succeed("text: 'Hello, Ada'")
}
