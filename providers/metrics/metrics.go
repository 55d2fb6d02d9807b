// Package metrics is `vela/metrics`: it judges a Prometheus query over time.
package metrics

import (
	"context"
	"crypto/sha256"
	_ "embed" // for the schema
	"encoding/hex"
	"fmt"
	"strconv"
	"time"

	"github.com/lateen-dev/lateen/internal/watchdog"
	"github.com/lateen-dev/lateen/providers"
)

//go:embed schema.cue
var source string

var schema = providers.NewSchema(source)

type metrics struct{ network providers.Network }

// New returns the provider. Its function needs a step; with a nil network it refuses every call.
func New(network providers.Network) providers.Provider {
	provider := providers.Provider{Name: "metrics", Path: "vela/metrics", Schema: schema, Functions: map[string]providers.Function{
		"promCheck": providers.Func(metrics{network}.check),
	}}
	if network == nil {
		return provider.Refusing(providers.ErrNoNetwork)
	}
	return provider
}

type checkArgs struct {
	Query        string `json:"query"`
	Condition    string `json:"condition"`
	Endpoint     string `json:"metricEndpoint"`
	Duration     string `json:"duration"`
	FailDuration string `json:"failDuration"`
}

type verdict struct {
	Result  bool   `json:"result"`
	Failed  bool   `json:"failed"`
	Message string `json:"message"`
}

func (a checkArgs) durations() (pass, fail time.Duration, err error) {
	if pass, err = time.ParseDuration(a.Duration); err != nil {
		return 0, 0, fmt.Errorf("duration: %w", err)
	}
	if fail, err = time.ParseDuration(a.FailDuration); err != nil {
		return 0, 0, fmt.Errorf("failDuration: %w", err)
	}
	return pass, fail, nil
}

func (a checkArgs) metBy(ctx context.Context, value float64) (bool, error) {
	defer watchdog.Rejoin(ctx)()
	return Meets(value, a.Condition)
}

func (m metrics) check(ctx context.Context, call providers.Call, args checkArgs) (verdict, error) {
	pass, fail, err := args.durations()
	if err == nil {
		_, err = args.metBy(ctx, 0)
	}
	if err != nil {
		return verdict{}, &providers.ArgumentError{Err: err}
	}
	value, err := Query(ctx, m.network, args.Endpoint, args.Query)
	if err != nil {
		// A stretch that nobody saw does not count as healthy.
		call.Step.EditNote(streakKey(call, passing), func(string) string { return "" })
		return verdict{}, err
	}
	met, err := args.metBy(ctx, value)
	if err != nil {
		return verdict{}, err
	}
	if met {
		held := lasted(call, passing, failing, pass)
		return verdict{Result: held, Message: describe(value, "meets", args.Condition, held, "passes", args.Duration)}, nil
	}
	broken := lasted(call, failing, passing, fail)
	return verdict{Failed: broken, Message: describe(value, "does not meet", args.Condition, broken, "fails", args.FailDuration)}, nil
}

func describe(value float64, verb, condition string, decided bool, outcome, duration string) string {
	if decided {
		return fmt.Sprintf("The query gives %v, which %s %s; after %s of that, the check %s", value, verb, condition, duration, outcome)
	}
	return fmt.Sprintf("The query gives %v, which %s %s; the check %s if that lasts for %s", value, verb, condition, outcome, duration)
}

const passing, failing = "success", "fail"

// streakKey names the note that holds when a streak began, in Unix seconds. A step may hold
// several checks; the one at the built-in step's field keeps KubeVela's key.
func streakKey(call providers.Call, streak string) string {
	name := "metrics"
	if call.Path != "check" {
		sum := sha256.Sum256([]byte(call.Path))
		name += "-" + hex.EncodeToString(sum[:8])
	}
	return call.Step.ID() + "." + name + "." + streak + ".time"
}

// lasted ends one streak, continues the other, and reports whether that is at least so long.
func lasted(call providers.Call, streak, ended string, needed time.Duration) bool {
	now := call.Step.Now()
	call.Step.EditNote(streakKey(call, ended), func(string) string { return "" })
	var began int64
	call.Step.EditNote(streakKey(call, streak), func(old string) string {
		if began, _ = strconv.ParseInt(old, 10, 64); began == 0 {
			began = now.Add(time.Second - 1).Unix() // Rounding up never cuts the streak short.
		}
		return strconv.FormatInt(began, 10)
	})
	return needed <= 0 || now.Sub(time.Unix(began, 0)) >= needed
}
