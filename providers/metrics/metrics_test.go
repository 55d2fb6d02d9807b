package metrics_test

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/providers/metrics"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func answer(kind, result string) string {
	return fmt.Sprintf(`{"status": "success", "data": {"resultType": %q, "result": %s}}`, kind, result)
}

func sample(value string) string {
	return answer("vector", `[{"metric": {}, "value": [1, "`+value+`"]}]`)
}

const query = `sum(rate(http{code=~"2.."}[5m])) + 1 & x`

func checking(t *testing.T, endpoint, more string) *steptest.Run {
	t.Helper()
	params := fmt.Sprintf(`query: %q, metricEndpoint: %q, condition: *">=0.9" | string, %s`, query, endpoint, more)
	return steptest.Call(t, "metrics", "#PromCheck", params, "[call.$returns.result, call.$returns.failed]")
}

func TestAVerdictNeedsAnUnbrokenStretch(t *testing.T) {
	const open, passed, failed, lost = "[false, false]", "[true, false]", "[false, true]", ""
	good, bad := sample("0.95"), sample("0.5")
	for name, test := range map[string]struct{ minutes, want []string }{
		"holds":                    {[]string{good, good, good, good}, []string{open, open, open, passed}},
		"is broken":                {[]string{bad, bad, bad}, []string{open, open, failed}},
		"a dip starts it again":    {[]string{good, good, bad, good, good}, []string{open, open, open, open, open}},
		"a recovery does too":      {[]string{bad, bad, good, bad, bad, bad}, []string{open, open, open, open, open, failed}},
		"an outage is not healthy": {[]string{good, good, "gone", good, good}, []string{open, open, lost, open, open}},
	} {
		t.Run(name, func(t *testing.T) {
			run := checking(t, steptest.Serve(t, test.minutes...).URL, `duration: "3m", failDuration: "2m"`)
			for _, want := range test.want {
				if want == lost {
					run.Expect(engine.Errored, "bad_response")
				} else {
					run.Succeed("out: " + want)
				}
				run.Now = run.Now.Add(time.Minute)
			}
		})
	}
}

func TestTheQueryArrivesAsWritten(t *testing.T) {
	server := steptest.Serve(t, answer("scalar", `[1, "1"]`))
	checking(t, server.URL+"/prometheus", `duration: "0s"`).Succeed("out: [true, false]")
	form, err := url.ParseQuery(server.Requests()[0].Body)
	if err != nil || form.Get("query") != query {
		t.Errorf("got %v, %v", form, err)
	}
	steptest.Equal(t, server.Lines(), "[POST /prometheus/api/v1/query]")
}

func TestWhatCannotBeJudged(t *testing.T) {
	checking(t, steptest.Serve(t, answer("vector", "[]")).URL, "").Expect(engine.Errored, "gives 0 samples")
	checking(t, steptest.Serve(t, answer("matrix", "[]")).URL, "").Expect(engine.Failed, "a scalar or an instant vector")
	refusing := steptest.ServeFunc(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, `{"status": "error", "errorType": "bad_data", "error": "parse error"}`)
	})
	checking(t, refusing.URL, "").Expect(engine.Failed, "parse error")
	checking(t, refusing.URL, `condition: "high"`).Expect(engine.Failed, `"high" is not a comparison`)
	checking(t, refusing.URL, `duration: "1d"`).Expect(engine.Failed, "duration: ")
	checking(t, "prometheus:9090", "").Expect(engine.Failed, "metricEndpoint: ")
}

func TestTheGuardApplies(t *testing.T) {
	run := checking(t, "http://prometheus.example.test", "")
	run.Deps.Outbound = steptest.Refusing(t)
	run.Expect(engine.Failed, "outbound calls may not reach it")
}

func TestCancellationReachesTheQuery(t *testing.T) {
	steptest.ExpectCancellation(t, func(url string) *steptest.Run { return checking(t, url, "") })
}

func TestMeets(t *testing.T) {
	for _, test := range []struct {
		value     float64
		condition string
		want      bool
	}{
		{0.9, ">=0.9", true},
		{1, "== 1.0", true},
		{-2, "<0", true},
		{1e-9, ">0", true},
		{math.Inf(1), "<100", false},
		{math.NaN(), "!=0", false},
	} {
		if got, err := metrics.Meets(test.value, test.condition); got != test.want || err != nil {
			t.Errorf("%v %s: got %t, %v", test.value, test.condition, got, err)
		}
	}
}
