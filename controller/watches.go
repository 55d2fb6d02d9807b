package controller

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/internal/clusters"
)

// What follows is called from watches, and must not block.

func (c *core) onApplicationChange(old, current *clusters.Object) {
	// The garbage collector takes this finalizer off again, maybe before the next pass.
	if app, ok := c.applications.find(nameOf(old, current)); ok && current != nil && slices.Contains(current.Finalizers, metav1.FinalizerOrphanDependents) && current.DeletionTimestamp != nil {
		app.orphaned.Store(true)
	}
	c.applications.onChange(old, current)
}

func (c *core) onObjectChange(owner types.NamespacedName, object *clusters.Object) {
	app, ok := c.applications.find(owner)
	if !ok {
		if object.Kind == trackerKind.Kind {
			c.onRecord(owner)
		}
		return // its first pass is still to come
	}
	if run := app.watched.Load(); run != nil {
		run.ledger.Saw(object)
		if steps := run.engine.Load(); steps != nil {
			steps.Notify(object.Ref().Key())
		}
	}
	app.objectsChanged.Store(true)
	c.applications.wake(owner)
}

func (c *core) onRevisionChange(owner types.NamespacedName, removed bool) {
	if app, ok := c.applications.find(owner); !ok {
		c.onRecord(owner)
	} else if removed {
		app.reconsider()
	}
}

func (c *core) onLibraryChange() {
	c.packagesChanged.Store(true)
	c.reconsider(func(app *application) bool { return app.followsLibrary.Load() })
}

func (c *core) onReferenceChange(old, current *clusters.Object) {
	namespace := nameOf(old, current).Namespace
	c.reconsider(func(app *application) bool { return app.name.Namespace == namespace && app.followsReferences.Load() })
}

// reconsider has the chosen Applications, and the WorkflowRuns that could not start, planned again.
func (c *core) reconsider(chosen func(*application) bool) {
	for _, app := range c.applications.all() {
		if chosen(app) {
			app.reconsider()
		}
	}
	for _, run := range c.workflowRuns.all() {
		if run.unplanned.Load() {
			c.workflowRuns.wake(run.name)
		}
	}
}

// loadPackages makes providers of the library's Packages, if these may have changed.
func (c *core) loadPackages() {
	c.packagesMu.Lock()
	defer c.packagesMu.Unlock()
	if c.packagesChanged.Swap(false) {
		if _, err := c.deliveries.Tools.SetPackages(c.sources.Library.Packages(), c.deliveries.Network); err != nil {
			c.Logger.Error(err, "A Package is left out")
		}
	}
}
