package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/operate"
)

// printStatus is printState for a cluster that lasts, where a suspended run can be resumed.
func printStatus(p *display.Printer, owner client.Object) {
	printState(p, owner)
	if run := operate.ProgressOf(owner); run != nil && run.Suspend {
		p.Printf("\nTo go on now: lateen workflow resume %s -n %s\n", owner.GetName(), owner.GetNamespace())
	}
}

// printState prints an Application or WorkflowRun: a headline, its steps and its components.
func printState(p *display.Printer, owner client.Object) {
	state, run := deploy.StateOf(owner), operate.ProgressOf(owner)
	app, isApp := owner.(*v1beta1.Application)
	headline := fmt.Sprintf("%s: %s", deploy.Title(owner), cmp.Or(state.Phase, "new"))
	if isApp && app.Status.LatestRevision != nil {
		headline += ", revision " + app.Status.LatestRevision.Name
	}
	if run != nil && run.Finished {
		headline += ", workflow took " + display.Elapsed(run.StartTime.Time, run.EndTime.Time)
	}
	p.Line(toneOf(state), "%s", headline)
	switch {
	case state.Outcome == deploy.Unseen:
		p.Printf("No controller has taken up its latest change yet.\n")
	case state.Problem != "":
		p.Printf("%s\n", state.Problem)
	}
	if run != nil && len(run.Steps) > 0 {
		p.Printf("\n")
		p.Steps(run)
	}
	if isApp && len(app.Status.Services) > 0 {
		p.Printf("\n")
		p.Table(componentRows(app))
	}
}

func toneOf(state deploy.State) display.Tone {
	switch state.Outcome {
	case deploy.Succeeded:
		return display.Good
	case deploy.Failed, deploy.Refused:
		return display.Bad
	default:
		return display.Alert
	}
}

// componentRows has a row for each component, and for each trait that has something to say.
func componentRows(app *v1beta1.Application) []display.Row {
	types := map[string]string{}
	for _, component := range app.Spec.Components {
		types[component.Name] = component.Type
	}
	rows := []display.Row{display.Cells(display.Faint, "COMPONENT", "TYPE", "HEALTH", "MESSAGE")}
	for _, component := range app.Status.Services {
		name := component.Name + elsewhere(app, component.Cluster, component.Namespace)
		rows = append(rows, display.Row{{Text: name}, {Text: types[component.Name], Tone: display.Faint}, health(component.Healthy), {Text: component.Message}})
		for _, trait := range component.Traits {
			state := health(trait.Healthy)
			if trait.Pending {
				state = display.Cell{Text: "pending", Tone: display.Faint}
			}
			if !trait.Healthy || trait.Message != "" {
				rows = append(rows, display.Row{{}, {Text: "+ " + trait.Type, Tone: display.Faint}, state, {Text: trait.Message}})
			}
		}
	}
	return rows
}

func health(healthy bool) display.Cell {
	if healthy {
		return display.Cell{Text: "healthy", Tone: display.Good}
	}
	return display.Cell{Text: "unhealthy", Tone: display.Bad}
}

// elsewhere names a place, unless it is the Application's own.
func elsewhere(app *v1beta1.Application, cluster, namespace string) string {
	switch {
	case cluster != "" && cluster != oam.LocalCluster:
		return " in " + strings.TrimSuffix(cluster+"/"+namespace, "/")
	case namespace != "" && namespace != app.Namespace:
		return " in " + namespace
	default:
		return ""
	}
}

// printTree prints the objects that an Application has applied, under their components.
func printTree(ctx context.Context, p *display.Printer, c client.Reader, app *v1beta1.Application) error {
	objects, err := operate.Objects(ctx, c, app)
	if err != nil || len(objects) == 0 {
		return err
	}
	var components []string
	names := map[string][]string{}
	for _, object := range objects {
		component := cmp.Or(object.Component, "(no component)")
		if names[component] == nil {
			components = append(components, component)
		}
		names[component] = append(names[component], object.Kind+" "+object.Name+elsewhere(app, object.Cluster, object.Namespace))
	}
	rows := []display.Row{display.Cells(display.Faint, "OBJECTS")}
	for _, component := range components {
		rows = append(rows, display.Cells(display.Plain, component))
		for i, name := range names[component] {
			branch := "├─ "
			if i == len(names[component])-1 {
				branch = "└─ "
			}
			rows = append(rows, display.Row{{Indent: branch, Text: name}})
		}
	}
	p.Printf("\n")
	p.Table(rows)
	return nil
}
