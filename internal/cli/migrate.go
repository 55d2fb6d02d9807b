package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/migrate"
)

type migrateCheckCommand struct {
	clusterFlags
	output  outputFlag
	options migrate.Options
}

func newMigrate(s streams) *cobra.Command {
	c := &migrateCheckCommand{clusterFlags: clusterFlags{streams: s}}
	check := &cobra.Command{
		Use:   "check",
		Short: "Report what taking over from KubeVela would change, without writing",
		Long: `Report whether KubeVela still runs, what Lateen does not support, and where an Application's
next run would differ from what KubeVela applied. Nothing is written.
The exit code is 1 if KubeVela still runs, something is unsupported, or an immutable field differs.`,
		Args: expect(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.addConnection(check)
	c.output.add(check)
	check.Flags().StringVarP(&c.options.Namespace, "namespace", "n", "", "check only the Applications of this namespace (default all)")
	check.Flags().StringVar(&c.options.SystemNamespace, "system-definition-namespace", oam.SystemNamespace, "namespace of the definitions that every namespace may use")
	return newParent("migrate", "Take a cluster over from KubeVela", check)
}

func (c *migrateCheckCommand) run(ctx context.Context) error {
	cluster, err := c.connect()
	if err != nil {
		return err
	}
	report, err := migrate.Check(ctx, cluster.config, cluster.RESTMapper(), c.options)
	if err != nil {
		return err
	}
	var rows []display.Row
	blocking := 0
	for _, finding := range report.Findings {
		row := display.Row{{Text: string(finding.Kind)}, {Text: finding.Subject}, {Text: finding.Message}}
		if finding.Kind.Blocks() {
			blocking, row[0].Tone = blocking+1, display.Alert
		}
		rows = append(rows, row)
	}
	if !c.output.isSet() {
		c.out.Table(rows)
	} else if err := printData(&c.output, c.out, report); err != nil {
		return err
	}
	c.output.messages(c.streams).Printf("Applications: %d; objects compared: %d; findings: %d\n", report.Applications, report.Compared, len(rows))
	if blocking > 0 {
		return fmt.Errorf("the takeover is blocked by %d of the findings", blocking)
	}
	return nil
}
