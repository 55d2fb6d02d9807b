//go:build browser

package ui_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const markup = `<img src=x onerror=alert(1)><b>bold</b>`

func workflowRun(name, mode string, steps ...string) string {
	return fmt.Sprintf(`{apiVersion: core.oam.dev/v1alpha1, kind: WorkflowRun, metadata: {name: %s}, spec: {mode: {steps: %s}, workflowSpec: {steps: [%s]}}}`,
		name, mode, strings.Join(steps, ", "))
}

func say(name, more string) string {
	return fmt.Sprintf(`{name: %s, type: print-message-in-status, properties: {message: %q}, %s}`, name, markup, more)
}

func TestAWorkflowIsOperatedAndItsTextStaysText(t *testing.T) {
	options := cluster.Namespace(t)
	cluster.Put(t, options.Namespace, workflowRun("run", "StepByStep",
		say("greet", "outputs: [{name: said, valueFrom: parameter.message}]"),
		`{name: gate, type: suspend, inputs: [{from: said, parameterKey: message}]}`,
		`{name: wait, type: depends-on-app, properties: {name: absent, namespace: `+options.Namespace+`}, retry: {limit: 1000}}`))
	p := open(t, options)
	p.see(".owners", markup)
	p.press(".owners a", "run")
	p.see(".notice", markup)

	p.press("[data-step]", "greet")
	p.see(".step .message", markup)
	p.see(".step li", "said ← parameter.message"+markup)
	p.keys(kb.ArrowRight + "\r")
	p.see(".step li", "said → message"+markup)
	p.count("main img", 0)
	p.keys("\t")
	p.until(`document.activeElement.closest(".step")`)
	p.keys(kb.Escape)
	p.count(".step", 0)
	p.until(`document.activeElement.dataset.step === "gate"`)

	p.press(".notice button", "Approve")
	p.count("[data-step=gate][data-phase=succeeded]", 1)
	p.press(".head button", "Suspend")
	p.press(".head button", "Resume")
	p.see(".head .badge", "executing")

	// The question opens on Cancel, so that a second Enter destroys nothing.
	p.press(".head button", "Terminate")
	p.until(`document.activeElement.textContent === "Cancel"`)
	p.keys("\r")
	p.count("dialog", 0)
	p.press(".head button", "Terminate")
	p.press("dialog button", "Terminate")
	p.see(".head .badge", "terminated")

	p.press(".tabs a", "timeline")
	p.count(".lane .track i", 3)
	p.press(".lane", "gate")
	p.press(".step button", "Restart from here")
	p.press("dialog button", "Restart")
	p.see(".lane.waiting", "gate")
	p.see(".lane.good", "greet")
}

func TestNoStepsOverlap(t *testing.T) {
	options := cluster.Namespace(t)
	steps := []string{
		`{name: constructor, type: suspend}`,
		`{name: group, type: step-group, dependsOn: [constructor], subSteps: [` +
			say("a", "") + `, ` + say("b", "dependsOn: [a]") + `, ` + say("c", "dependsOn: [a, constructor]") + `]}`,
	}
	long := func(i int) string { return fmt.Sprintf("%s-%d", strings.Repeat("long", 14), i) }
	steps = append(steps, say(long(0), "dependsOn: [b]"))
	for i := 1; i < 45; i++ {
		steps = append(steps, say(long(i), "dependsOn: ["+long((i-1)/3)+"]"))
	}
	p := open(t, options)
	for _, mode := range []string{"DAG", "StepByStep"} {
		name := strings.ToLower(mode)
		cluster.Put(t, options.Namespace, workflowRun(name, mode, steps...))
		p.visit("WorkflowRun/" + options.Namespace + "/" + name)
		p.see("h1", name)
		p.count(".node", 50)
		p.count(".group .node", 4)
		p.count(".edges path", 48)
		p.until(`[...document.querySelectorAll(".node")].map((node) => node.getBoundingClientRect()).every((a, i, all) =>
			a.width > 100 && all.slice(0, i).every((b) => a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top))`)
		p.until("document.documentElement.scrollWidth <= innerWidth")
	}
}
