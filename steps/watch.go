package steps

import (
	"strconv"

	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/watchdog"
)

// watchTemplate begins an evaluation of a step's template and outputs.
func (r *Runner) watchTemplate(template *definitions.Template, step engine.Subject) (*watchdog.Evaluation, error) {
	return template.Watch(r.title(step), r.inputOf(step))
}

// watchExpression begins an evaluation of one field of a step.
func (r *Runner) watchExpression(field string, step engine.Subject) (*watchdog.Evaluation, error) {
	return r.options.Watchdog.Begin("`"+field+"` of "+r.title(step), r.inputOf(step))
}

func (r *Runner) title(step engine.Subject) string {
	title := "step " + strconv.Quote(step.Name)
	if r.options.Name == "" {
		return title
	}
	return title + " of " + r.options.Namespace + "/" + r.options.Name
}

// inputOf leaves out the step's id, which a restart may change.
func (r *Runner) inputOf(step engine.Subject) func() any {
	return func() any { return []any{step.SubStep, step.Values, step.Each, r.options.Context} }
}
