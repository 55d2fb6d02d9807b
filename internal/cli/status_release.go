package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/probe"
	"github.com/lateen-dev/lateen/internal/rollout"
)

// printReleases prints an Application's open releases. To a user who may not list ConfigMaps, the steps' messages must do.
func printReleases(ctx context.Context, p *display.Printer, c client.Reader, owner client.Object) {
	if _, isApp := owner.(*v1beta1.Application); !isApp {
		return
	}
	var records corev1.ConfigMapList
	if c.List(ctx, &records, client.InNamespace(owner.GetNamespace()), client.MatchingLabels{oam.LabelAppName: owner.GetName()}, client.HasLabels{rollout.LabelRelease}) != nil {
		return
	}
	for _, stored := range records.Items {
		if record, err := rollout.Read(stored.Data); err != nil {
			p.Line(display.Bad, "\nConfigMap %s: %v", stored.Name, err)
		} else if !record.Phase.Ended() {
			printRelease(p, record)
		}
	}
}

func printRelease(p *display.Printer, record *rollout.Record) {
	tone := display.Busy
	if record.Failure != "" {
		tone = display.Bad
	}
	p.Line(tone, "\nRelease %s (%s): %s", record.ID, record.Kind(), display.OneLine(record.Summary()))
	if record.Failure != "" {
		p.Printf("%s\n", display.OneLine(record.Failure))
	}
	rows := []display.Row{display.Cells(display.Faint, "WORKLOAD", "SPLIT BY", "ASKED", "REAL", "STABLE PODS", "CANARY PODS")}
	for i, share := range record.Report.Shares[:min(len(record.Report.Shares), len(record.Members))] {
		member := record.Members[i]
		rows = append(rows, display.Cells(display.Plain, member.Kind+" "+member.Name, string(member.Router),
			fmt.Sprintf("%d%%", record.Asked()), fmt.Sprintf("%d%%", share.Real), strconv.Itoa(int(share.StablePods)), strconv.Itoa(int(share.CanaryPods))))
	}
	p.Table(rows)
	if len(record.Report.Probes) == 0 {
		return
	}
	rows = []display.Row{display.Cells(display.Faint, "PROBE", "VERDICT", "RECENT SAMPLES", "LAST SEEN")}
	for _, report := range record.Report.Probes {
		var outcomes []string
		var last string
		for _, sample := range report.Recent {
			outcomes, last = append(outcomes, string(sample.Outcome)), sample.Detail
		}
		tones := map[probe.Verdict]display.Tone{probe.Passed: display.Good, probe.Failed: display.Bad, probe.Inconclusive: display.Alert}
		rows = append(rows, display.Row{{Text: report.Name}, {Text: string(report.Verdict), Tone: tones[report.Verdict]}, {Text: strings.Join(outcomes, " ")}, {Text: last}})
	}
	p.Printf("\n")
	p.Table(rows)
}
