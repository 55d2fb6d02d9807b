package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/sandbox"
)

// maxSandboxClusters keeps a typing slip from filling the memory with API servers.
const maxSandboxClusters = 10

// withMembers starts and joins the clusters beside the hub, calls use, and stops them.
func (c *sandboxCommand) withMembers(ctx context.Context, hub *sandbox.Sandbox, use func() error) (err error) {
	connection, err := c.newCluster(hub.Config(), oam.SystemNamespace)
	if err != nil {
		return err
	}
	var members []*sandbox.Sandbox
	defer func() {
		for _, member := range members {
			err = errors.Join(err, member.Stop())
		}
	}()
	for i := 1; i < c.clusters; i++ {
		name := fmt.Sprint("member-", i)
		member, err := sandbox.Start(ctx, sandbox.Options{Dir: filepath.Join(c.local.sandbox.Dir, name)})
		if err != nil {
			return causeOr(ctx, err)
		}
		members = append(members, member)
		if err := join(ctx, connection, oam.SystemNamespace, name, member.Config(), map[string]string{"sandbox": "true"}); err != nil {
			return fmt.Errorf("join %s: %w", name, causeOr(ctx, err))
		}
		c.out.Printf("The cluster %s has joined; its kubeconfig is %s\n", name, member.Kubeconfig())
	}
	return use()
}
