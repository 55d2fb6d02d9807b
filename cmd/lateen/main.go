// Command lateen runs, deploys and operates Applications and WorkflowRuns.
package main

import (
	"context"
	"os"

	_ "github.com/lateen-dev/lateen/cmd/internal/ballast" // for a quick start
	"github.com/lateen-dev/lateen/internal/cli"
)

func main() {
	os.Exit(cli.Main(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
