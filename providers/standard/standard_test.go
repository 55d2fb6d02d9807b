package standard_test

import (
	"errors"
	"fmt"
	"testing"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/standard"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func TestEveryOperationNamesAFunction(t *testing.T) {
	set := standard.ForSteps(standard.Deps{})
	compiler := definitions.NewCompiler(standard.Packages())
	for _, provider := range set {
		template, err := compiler.Compile(fmt.Sprintf("import p %q\nall: p", provider.Path))
		if err != nil {
			t.Fatal(err)
		}
		operations := 0
		for fields, _ := template.Value.LookupPath(cue.ParsePath("all")).Fields(cue.Definitions(true)); fields.Next(); {
			function, err := fields.Value().LookupPath(cue.ParsePath("#do")).String()
			if err != nil {
				continue
			}
			operations++
			name, _ := fields.Value().LookupPath(cue.ParsePath("#provider")).String()
			if _, ok := provider.Functions[function]; !ok || name != provider.Name {
				t.Errorf("%s.%s calls %s of %s, which does not exist", provider.Path, fields.Selector(), function, name)
			}
		}
		if operations == 0 {
			t.Errorf("%s has no operation", provider.Path)
		}
	}
}

func TestCallsWithNothingToActOnAreRefusedBeforeTheRun(t *testing.T) {
	for _, test := range []struct {
		pkg, operation string
		want           error
	}{
		{"oam", "#LoadPolicies", providers.ErrNoApplication},
		{"multicluster", "#Deploy", providers.ErrNoApplication},
		{"op", "#ApplyApplication", providers.ErrNoApplication},
		{"kube", "#Apply", providers.ErrNoCluster},
		{"ql", "#CollectPods", providers.ErrNoCluster},
		{"http", "#HTTPGet", providers.ErrNoNetwork},
		{"email", "#SendEmail", providers.ErrNoNetwork},
		{"metrics", "#PromCheck", providers.ErrNoNetwork},
	} {
		run := steptest.Call(t, test.pkg, test.operation, "", "")
		run.Deps = standard.Deps{}
		if err := run.Check(); !errors.Is(err, test.want) {
			t.Errorf("%s.%s: got %v", test.pkg, test.operation, err)
		}
		run.Expect(engine.Failed, test.want.Error())
	}
}

func TestTime(t *testing.T) {
	steptest.Call(t, "time", "#DateToTimestamp", `date: "1970-01-02T01:00:00+01:00"`, "$returns.timestamp").Succeed("out: 86400")
	steptest.Call(t, "time", "#DateToTimestamp", `date: "02.01.1970", layout: "02.01.2006"`, "$returns.timestamp").Succeed("out: 86400")
	steptest.Call(t, "time", "#DateToTimestamp", `date: "today"`, "").Expect(engine.Failed, `cannot parse "today"`)
	steptest.Call(t, "time", "#TimestampToDate", "timestamp: 86400", "$returns.date").Succeed("out: '1970-01-02T00:00:00Z'")
	steptest.Call(t, "time", "#TimestampToDate", `timestamp: 0, layout: "Jan 2006"`, "$returns.date").Succeed("out: Jan 1970")
	now := steptest.Call(t, "time", "#Now", "", "$returns.timestamp")
	now.Succeed(fmt.Sprint("out: ", now.Now.Unix()))
}

func TestRenderingCalls(t *testing.T) {
	const flags = `resource: {apiVersion: "v1", kind: "ConfigMap", metadata: name: "flags"}`
	server := steptest.Serve(t, "hello")
	for _, test := range []struct{ pkg, call, result, want string }{
		{"base64", `#Encode & {$params: "hi"}`, "", "aGk="},
		{"base64", `#Decode & {$params: "aGk="}`, "", "hi"},
		{"base64", `#Decode & {$params: "?"}`, "", "'call: illegal base64 data at input byte 0'"},
		{"cue", "#StrategyUnify & {$params: {value: l: [{k: 1}], patch: {\n// +patchKey=k\nl: [{k: 2}]}}}", "", "l: [{k: 1}, {k: 2}]"},
		{"http", `#Post & {$params: url: "` + server.URL + `"}`, ".body", "hello"},
		{"kube", `#Get & {$params: ` + flags + `}`, ".data", "a: b"},
		{"kube", `#Apply & {$params: ` + flags + `}`, ".metadata", "{name: flags, namespace: default}"},
		{"kube", `#List & {$params: resource: {apiVersion: "v1", kind: "ConfigMap"}}`, ".items[0].data", "a: b"},
		{"kube", `#Patch & {$params: {` + flags + `, patch: {type: "merge", data: data: {a: null, c: "d"}}}}`, ".data", "c: d"},
		{"kube", `#Patch & {$params: {` + flags + `, patch: {type: "strategic", data: data: c: "d"}}}`, ".data", "{a: b, c: d}"},
		{"kube", `#Patch & {$params: {` + flags + `, patch: {type: "json", data: [{op: "replace", path: "/data/a", value: "z"}]}}}`, ".data", "a: z"},
		{"kube", `#Patch & {$params: {` + flags + `, patch: {type: "json", data: [for i, _ in [0] * 40 {op: "copy", from: "/data", path: "/data/\(i)"}]}}}`, "", `'call: patch: operations[17]: the object has grown beyond 3 MiB'`},
		{"kube", `#Patch & {$params: {` + flags + `, patch: type: "other"}}`, "", `'call: patch: unknown type "other": use merge, json or strategic'`},
	} {
		cluster := &steptest.Cluster{}
		cluster.Put(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: flags, namespace: default}, data: {a: b}}")
		set := standard.ForRender(standard.Deps{Objects: cluster, Outbound: outbound.New(outbound.Options{AllowLoopback: true})})
		template, err := definitions.NewCompiler(standard.Packages()).Compile(fmt.Sprintf("import \"vela/%[1]s\"\ncall: %[1]s.%s", test.pkg, test.call))
		if err != nil {
			t.Fatal(err)
		}
		var got any
		value, err := set.Resolve(t.Context(), template.Fill(nil, nil), template.File)
		if err == nil {
			got, err = cuevalue.Tree(value.LookupPath(cue.ParsePath("call.$returns" + test.result)))
		}
		if err != nil {
			got = err.Error()
		}
		steptest.Equal(t, got, test.want)
	}
}
