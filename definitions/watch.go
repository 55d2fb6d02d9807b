package definitions

import "github.com/lateen-dev/lateen/internal/watchdog"

// SetWatchdog has compilation, and whoever calls Watch, watched for runaways. Call it before any other method.
func (c *Compiler) SetWatchdog(w *watchdog.Watchdog) { c.watchdog = w }

// Watch begins an evaluation of the compiler's templates, as [watchdog.Watchdog.Begin] does. The
// packages count as input, so that mending one lifts a verdict.
func (c *Compiler) Watch(subject string, input func() any) (*watchdog.Evaluation, error) {
	return c.watchdog.Begin(subject, func() any {
		c.mu.Lock()
		packages := c.packages
		c.mu.Unlock()
		return []any{packages.sources, input()}
	})
}

// Watch is [Compiler.Watch] with the template as a further input.
func (t *Template) Watch(subject string, input func() any) (*watchdog.Evaluation, error) {
	return t.compiler.Watch(subject, func() any { return []any{t.source, input()} })
}

// compileWatched is compile, which evaluates all of a template that needs no input.
func (c *Compiler) compileWatched(subject, source string, packages *packageSet) (*Template, map[string]bool, error) {
	watched, err := c.Watch(subject, func() any { return source })
	if err != nil {
		return nil, nil, &SourceError{Cause: err.Error()}
	}
	defer watched.End()
	needs := map[string]bool{}
	template, err := compile(source, packages, needs)
	if err == nil {
		template.compiler, template.source = c, source
	}
	return template, needs, err
}

// family is the name that a definition shares with its revisions, so that they share a verdict.
func (d *Definition) family() string {
	if d.Object == nil {
		return d.Name
	}
	return d.Object.GetName()
}
