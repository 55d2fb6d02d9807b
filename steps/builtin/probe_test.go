package builtin_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func TestProbeSamplesOnlyWhenItIsDue(t *testing.T) {
	server := steptest.Serve(t, `{"db": "down"}`, `{"db": "up"}`)
	run := steptest.Builtin(t, "probe", fmt.Sprintf(`
properties: {http: {url: %q, expect: 'json.db == "up"'}, initialDelay: 1m, successThreshold: 2}
outputs: [{name: verdict, valueFrom: check.$returns.verdict}, {name: first, valueFrom: "check.$returns.samples[0].outcome"}]`, server.URL))
	for _, attempt := range []struct {
		later, wait time.Duration
		requests    int
		message     string
	}{
		{0, time.Minute, 0, "probe has no sample yet"},
		{time.Minute, 10 * time.Second, 1, `json.db is "down"`},
		{4 * time.Second, 6 * time.Second, 1, "0 of 2 passes in a row and 1 of 3 failures"},
		{6 * time.Second, 10 * time.Second, 2, "1 of 2 passes in a row"},
		{time.Hour, 10 * time.Second, 3, "1 of 2 passes in a row"},
	} {
		run.Now = run.Now.Add(attempt.later)
		if result := run.Expect(engine.Waiting, attempt.message); result.After != attempt.wait || len(server.Requests()) != attempt.requests {
			t.Errorf("%+v: it waits %s after %d requests", attempt, result.After, len(server.Requests()))
		}
	}
	run.Now = run.Now.Add(10 * time.Second)
	if result := run.Succeed("verdict: passed, first: fail"); !strings.HasPrefix(result.Message, "probe passed: GET ") {
		t.Errorf("got %q", result.Message)
	}
}

func TestProbeOfAJob(t *testing.T) {
	c := newCluster(t)
	ask := func(fields string) *steptest.Run {
		run := c.step(t, "probe", "properties: {kube: {apiVersion: batch/v1, kind: Job, name: migrate, condition: Complete}, "+fields+"}")
		run.Deps.Namespace = c.namespace
		return run
	}
	run := ask("deadline: 25s")
	for range 3 {
		run.Now = run.Now.Add(run.Expect(engine.Waiting, "no data").After)
	}
	run.Expect(engine.Failed, `probe is inconclusive after 25s: no data: read Job migrate: jobs.batch "migrate" not found`)
	ask("onNoData: fail, failureThreshold: 1").Expect(engine.Failed, "probe failed 1 of its last 1 samples: no data")

	finish(t, c.step(t, "apply-job", `properties: {value: {metadata: {name: migrate, namespace: $NAMESPACE},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: busybox}]}}}}}`), engine.Succeeded, "")
	ask("successThreshold: 1").Expect(engine.Succeeded, "probe passed: Job migrate: Complete is True")
}

func TestProbeRefusesBadPropertiesBeforeAnySample(t *testing.T) {
	server := steptest.Serve(t)
	target := fmt.Sprintf("http: {url: %q", server.URL)
	for properties, want := range map[string]string{
		target + "}, intervall: 1s":            "interval",
		target + ", expects: 'true'}":          "http.expects",
		target + "}, successThreshold: 0":      "successThreshold",
		target + "}, onNoData: ignore":         "onNoData",
		"":                                     "a probe needs one of",
		target + ", expect: 'code == 200'}":    `http.expect: reference "code" not found`,
		target + "}, interval: soon":           `interval: "soon" is not a duration`,
		"http: {service: '$(canary.service)'}": "$(canary.service) is not a variable",
	} {
		if err := steptest.Builtin(t, "probe", "properties: {"+properties+"}").Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", properties, err, want)
		}
	}
	steptest.Builtin(t, "probe", "properties: {kube: {kind: Job, name: migrate}}").Expect(engine.Failed, "kube.apiVersion: a value is required")
	steptest.Equal(t, server.Lines(), "[]")
}

func TestProbeJudgesAnInputOnlyOnceItHasArrived(t *testing.T) {
	for key, want := range map[string]string{"http.url": "http.url: it must start with", "http": "http"} {
		run := steptest.Builtin(t, "probe", fmt.Sprintf("inputs: [{from: given, parameterKey: %s}]", key))
		if err := run.Check(); err != nil {
			t.Errorf("%s: %v", key, err)
		}
		run.Values = map[string]engine.Value{"given": {JSON: "nowhere"}}
		run.Expect(engine.Failed, want)
	}
}

func TestProbeStoresNoSecretThatItWasGiven(t *testing.T) {
	server := steptest.ServeFunc(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		w.WriteHeader(http.StatusForbidden)
		_, _ = io.WriteString(w, "bad key "+r.Header.Get("Key"))
	})
	run := steptest.Builtin(t, "probe", fmt.Sprintf("{properties: {http: {url: %q}}, inputs: [{from: key, parameterKey: http.headers.key}]}", server.URL))
	run.Values = map[string]engine.Value{"key": {JSON: "hunter2", Secret: true}}
	run.Expect(engine.Waiting, "gives 403; body: bad key [redacted]")
	if public, _, _ := run.Memory.Snapshot(); !strings.Contains(fmt.Sprint(public), "bad key") || strings.Contains(fmt.Sprint(public), "hunter2") {
		t.Errorf("the run stores %v", public)
	}
}
