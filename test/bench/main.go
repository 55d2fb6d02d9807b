// Command bench measures any controller of core.oam.dev Applications from outside, against an
// embedded API server. It stands in for the workload controllers, counts the controller's requests,
// and checks that the objects have arrived. It reads /proc, so it runs on Linux only.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"text/tabwriter"
)

type settings struct {
	setup, controller, scenarios, then string
	apps, runs                         int
	admission                          bool
}

func main() {
	var s settings
	flag.StringVar(&s.setup, "setup", "bin/lateen install --no-controller", "shell command that puts CRDs and definitions into $KUBECONFIG")
	flag.StringVar(&s.controller, "controller", "bin/lateen-controller --metrics-bind-address=0 --health-probe-bind-address=0 --allow-loopback", "command line of the controller")
	flag.StringVar(&s.scenarios, "run", "steps,steps-floor,chain,wide,burst,update,restart,delete,floor",
		"scenarios in order, from "+strings.Join(slices.Sorted(maps.Keys(scenarios())), ", "))
	flag.IntVar(&s.apps, "apps", 200, "Applications in burst, update, restart, idle, delete and floor")
	flag.IntVar(&s.runs, "runs", 1, "how often to repeat it all, each time on a new cluster; the medians are printed")
	flag.BoolVar(&s.admission, "admission", false, "install Lateen's webhooks, and have the controller serve them and act as each Application's author")
	flag.StringVar(&s.then, "then", "true", "shell command to run against $KUBECONFIG after the scenarios, such as one that times a CLI")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	err := measure(ctx, s)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func measure(ctx context.Context, s settings) error {
	names := strings.Split(s.scenarios, ",")
	for _, name := range names {
		if scenarios()[name] == nil {
			return fmt.Errorf("-run: there is no scenario %q", name)
		}
	}
	if s.runs < 1 || s.apps < 1 {
		return errors.New("-runs and -apps must be at least 1")
	}
	results := make([][]result, len(names))
	for range s.runs {
		if err := measureOnce(ctx, s, names, results); err != nil {
			return err
		}
	}
	return report(names, results)
}

func measureOnce(ctx context.Context, s settings, names []string, results [][]result) (err error) {
	b, err := startBench(ctx, s)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.stop()) }()
	for i, name := range names {
		measured, err := b.measure(scenarios()[name](b))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintf(os.Stderr, "%s: %.3f s\n", name, measured.seconds)
		results[i] = append(results[i], measured)
	}
	if err := b.run(s.then); err != nil {
		return fmt.Errorf("-then: %w", err)
	}
	return nil
}

func report(names []string, results [][]result) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	lines := []string{"SCENARIO\tUNITS\tSECONDS\tCPU MS EACH\tREQUESTS EACH\tWRITES EACH\tPEAK MIB\t"}
	for i, runs := range results {
		median := func(of func(result) float64) float64 {
			values := make([]float64, len(runs))
			for j, run := range runs {
				values[j] = of(run)
			}
			slices.Sort(values)
			return values[len(values)/2]
		}
		units := float64(runs[0].units)
		lines = append(lines, fmt.Sprintf("%s\t%.0f\t%.3f\t%.2f\t%.2f\t%.2f\t%.0f\t", names[i], units,
			median(func(r result) float64 { return r.seconds }),
			median(func(r result) float64 { return r.cpuMs })/units,
			median(func(r result) float64 { return r.requests })/units,
			median(func(r result) float64 { return r.writes })/units,
			median(func(r result) float64 { return r.peakMiB })))
	}
	_, err := fmt.Fprintln(table, strings.Join(lines, "\n"))
	return errors.Join(err, table.Flush())
}
