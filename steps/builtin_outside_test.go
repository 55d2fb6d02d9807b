package steps_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func secretOf(key, value string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: keys, namespace: prod}, data: {%s: %s}}", key, base64.StdEncoding.EncodeToString([]byte(value)))
}

func TestRequest(t *testing.T) {
	server := steptest.Serve(t, `{"id": 7}`, "plain text")
	run := steptest.Builtin(t, "request", `
properties: {url: "`+server.URL+`/items", method: PUT, body: {a: 1}, header: {X-Team: red}, headersFromSecret: [{header: X-Key, secret: keys, key: api}], timeout: 30s}
outputs: [{name: id, valueFrom: response.id}, {name: status, valueFrom: req.$returns.statusCode}]`)
	run.Cluster.Put(t, secretOf("api", "open sesame"))
	run.Succeed("id: 7, status: 200")
	got := server.Requests()[0]
	steptest.Equal(t, []string{got.Method, got.Path, got.Body, got.Header.Get("X-Team"), got.Header.Get("X-Key")}, `[PUT, /items, '{"a":1}', red, open sesame]`)

	steptest.Builtin(t, "request", `{properties: {url: "`+server.URL+`", timeout: 30s}, outputs: [{name: all, valueFrom: response}]}`).Succeed("all: plain text")
}

func TestRequestFailsAboveStatus400(t *testing.T) {
	for status, outcome := range map[int]engine.Outcome{204: engine.Succeeded, 400: engine.Succeeded, 401: engine.Failed, 503: engine.Failed} {
		server := steptest.ServeFunc(t, func(w http.ResponseWriter, _ *http.Request, _ int) { w.WriteHeader(status) })
		steptest.Builtin(t, "request", `properties: {url: "`+server.URL+`", timeout: 30s}`).Expect(outcome, "")
	}
}

func TestWebhook(t *testing.T) {
	server := steptest.ServeFunc(t, func(w http.ResponseWriter, _ *http.Request, _ int) { w.WriteHeader(http.StatusBadGateway) })
	steptest.Builtin(t, "webhook", `
properties: {url: {value: "`+server.URL+`/inline"}, data: {a: 1}}
outputs: [{name: sent, valueFrom: data.value}, {name: status, valueFrom: webhook.req.$returns.statusCode}]`).Succeed(`sent: '{"a":1}', status: 502`)

	const app = "{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: shop, namespace: prod}, spec: {components: []}}"
	run := steptest.Builtin(t, "webhook", "properties: {url: {secretRef: {name: keys, key: url}}}")
	run.Cluster.Put(t, app)
	run.Expect(engine.Errored, `"keys" not found`)
	run.Cluster.Put(t, secretOf("url", server.URL+"/kept\n"))
	run.Succeed("")
	steptest.Equal(t, server.Lines(), "[POST /inline, POST /kept]")
	steptest.Equal(t, steptest.Tree(t, server.Requests()[1].Body), app)
}

func TestNotificationPostsEachMessageOnceWhileItsMailIsRetried(t *testing.T) {
	chat, mail := steptest.Serve(t), steptest.ServeMail(t, steptest.MailOptions{Auth: "PLAIN", Refusals: []string{"451 try later"}})
	run := steptest.Builtin(t, "notification", fmt.Sprintf(`
properties:
  slack: {url: {value: "%[1]s/slack"}, message: {text: hi}}
  lark: {url: {value: "%[1]s/lark"}, message: {msg_type: text, content: "{}"}}
  dingding: {url: {value: "%[1]s/ding"}, message: {text: {content: hi}}}
  email:
    from: {address: bot@example.test, alias: Bot, password: {secretRef: {name: keys, key: smtp}}, host: %[2]s, port: %[3]d}
    to: [ops@example.test]
    content: {subject: Done, body: It is out}
outputs:
- {name: statuses, valueFrom: "[for chat in [ding, lark, slack] {chat.req.$returns.statusCode}]"}
- {name: mailed, valueFrom: email0.send.$params.to}`, chat.URL, mail.Host, mail.Port))
	run.Cluster.Put(t, secretOf("smtp", "open sesame"))
	run.Expect(engine.Errored, "try later")
	run.Succeed("statuses: [200, 200, 200], mailed: [ops@example.test]")

	steptest.Equal(t, chat.Lines(), "[POST /ding, POST /lark, POST /slack]")
	for i, want := range []string{"{msgtype: text, text: {content: hi}}", "{msg_type: text, content: '{}'}", "{text: hi}"} {
		steptest.Equal(t, steptest.Tree(t, chat.Requests()[i].Body), want)
	}
	if sent := mail.Mails(); len(sent) != 1 || sent[0].Password != "open sesame" || !strings.Contains(sent[0].Text, "It is out") {
		t.Errorf("got %+v", sent)
	}
}

func TestCheckMetrics(t *testing.T) {
	for value, want := range map[string]engine.Outcome{"0.99": engine.Succeeded, "0.5": engine.Failed} {
		server := steptest.Serve(t, `{"status": "success", "data": {"resultType": "scalar", "result": [1, "`+value+`"]}}`)
		run := steptest.Builtin(t, "check-metrics", `
properties: {query: up, condition: ">=0.9", metricEndpoint: "`+server.URL+`"}
outputs: [{name: passed, valueFrom: check.$returns.result}]`)
		run.Expect(engine.Waiting, "The query gives "+value)
		run.Now = run.Now.Add(5 * time.Minute)
		if passed := run.Expect(want, "").Outputs["passed"].JSON; passed != (want == engine.Succeeded) {
			t.Errorf("with %s, check.$returns.result is %v", value, passed)
		}
	}
}
