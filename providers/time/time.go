// Package time is `vela/time`: it converts between dates and Unix seconds.
package time

import (
	"cmp"
	"context"
	_ "embed" // for the schema
	"time"

	"github.com/lateen-dev/lateen/providers"
)

//go:embed schema.cue
var source string

var schema = providers.NewSchema(source)

// New returns the provider. Its functions need a step.
func New() providers.Provider {
	return providers.Provider{Name: "time", Path: "vela/time", Schema: schema, Functions: map[string]providers.Function{
		"timestamp": providers.Func(toTimestamp),
		"date":      providers.Func(toDate),
		"now":       providers.Func(now),
	}}
}

type date struct {
	Date string `json:"date"`
}

type timestamp struct {
	Timestamp int64 `json:"timestamp"`
}

type dateArgs struct {
	Date   string `json:"date"`
	Layout string `json:"layout"`
}

type timestampArgs struct {
	Timestamp int64  `json:"timestamp"`
	Layout    string `json:"layout"`
}

func toTimestamp(_ context.Context, _ providers.Call, args dateArgs) (timestamp, error) {
	parsed, err := time.Parse(cmp.Or(args.Layout, time.RFC3339), args.Date)
	if err != nil {
		return timestamp{}, &providers.ArgumentError{Err: err}
	}
	return timestamp{parsed.Unix()}, nil
}

func toDate(_ context.Context, _ providers.Call, args timestampArgs) (date, error) {
	return date{time.Unix(args.Timestamp, 0).UTC().Format(cmp.Or(args.Layout, time.RFC3339))}, nil
}

func now(_ context.Context, call providers.Call, _ providers.Nothing) (timestamp, error) {
	return timestamp{call.Step.Now().Unix()}, nil
}
