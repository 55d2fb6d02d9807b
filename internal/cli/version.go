package cli

import (
	"github.com/spf13/cobra"

	"github.com/lateen-dev/lateen/internal/version"
)

func newVersion(s streams) *cobra.Command {
	var output outputFlag
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the version of this binary",
		Args:  expect(cobra.NoArgs),
		RunE: func(*cobra.Command, []string) error {
			info := version.Get()
			if output.isSet() {
				return printData(&output, s.out, info)
			}
			s.out.Printf("lateen %s (%s %s, CUE %s, sandbox Kubernetes %s)\n", info.Version, info.Go, info.Platform, info.CUE, info.Kubernetes)
			return nil
		},
	}
	output.add(cmd)
	return cmd
}
