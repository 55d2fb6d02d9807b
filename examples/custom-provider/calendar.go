package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/lateen-dev/lateen/providers"
)

// schema is the package that templates import. Its `#provider` and `#do` lead to the function.
const schema = `package calendar

// Holds the step until releases are allowed in a time zone.
#AwaitOpen: {
	#provider: "calendar"
	#do:       "await-open"
	$params: zone:      *"UTC" | string
	$returns?: weekday: string
}`

type awaitArgs struct {
	Zone string `json:"zone"`
}

type awaitResult struct {
	Weekday string `json:"weekday"`
}

type calendar struct{ frozen []time.Weekday }

func newCalendar(frozen ...time.Weekday) providers.Provider {
	return providers.Provider{
		Name:      "calendar",
		Path:      "example.com/calendar",
		Schema:    providers.NewSchema(schema),
		Functions: map[string]providers.Function{"await-open": providers.Func(calendar{frozen}.awaitOpen)},
	}
}

func (c calendar) awaitOpen(_ context.Context, call providers.Call, args awaitArgs) (awaitResult, error) {
	if call.Step == nil {
		return awaitResult{}, errors.New("only a workflow step can wait")
	}
	zone, err := time.LoadLocation(args.Zone)
	if err != nil {
		return awaitResult{}, providers.Permanent(err)
	}
	today := call.Step.Now().In(zone).Weekday()
	if slices.Contains(c.frozen, today) {
		return awaitResult{}, providers.Wait("Releases are frozen on %s", today)
	}
	return awaitResult{Weekday: today.String()}, nil
}
