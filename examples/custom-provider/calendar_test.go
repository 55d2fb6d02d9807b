package main

import (
	"testing"
	"time"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/steps/steptest"
)

const template = `
import "example.com/calendar"

parameter: zone: *"UTC" | string
open: calendar.#AwaitOpen & {$params: zone: parameter.zone}`

func newRun(t *testing.T, step string) *steptest.Run {
	run := steptest.Template(t, template, step)
	run.Extra = providers.Set{newCalendar(time.Sunday)}
	return run
}

func TestAStepWaitsForTheFreezeToEnd(t *testing.T) {
	run := newRun(t, "outputs: [{name: day, valueFrom: open.$returns.weekday}]")
	run.Now = time.Date(2030, time.January, 6, 12, 0, 0, 0, time.UTC)
	run.Expect(engine.Waiting, "Releases are frozen on Sunday")
	run.Now = run.Now.AddDate(0, 0, 1)
	run.Succeed("day: Monday")
}

func TestAnUnknownZoneIsNotRetried(t *testing.T) {
	newRun(t, "properties: {zone: Atlantis}").Expect(engine.Failed, "unknown time zone")
}
