package ui_test

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/lateen-dev/lateen/internal/ui/uitest"
	"github.com/lateen-dev/lateen/internal/ui/view"
)

// cable is the way to the cluster, which a test can cut.
type cable struct {
	mu   sync.Mutex
	cut  bool
	open []net.Conn
}

func (c *cable) dial(ctx context.Context, network, address string) (net.Conn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cut {
		return nil, errors.New("the cable is cut")
	}
	connection, err := new(net.Dialer).DialContext(ctx, network, address)
	if err == nil {
		c.open = append(c.open, connection)
	}
	return connection, err
}

func (c *cable) setCut(cut bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, connection := range c.open {
		_ = connection.Close() // it may be closed already
	}
	c.cut, c.open = cut, nil
}

func TestAPageIsToldOfALostClusterAndCatchesUp(t *testing.T) {
	t.Parallel()
	options, config, link := cluster.Namespace(t), rest.CopyConfig(cluster.Config), &cable{}
	config.Dial = link.dial
	var err error
	options.Client, err = uitest.Connect(config)
	must(t, err)
	list := serve(t, options).open("")

	link.setCut(true)
	list.await("the loss", func() bool { return len(list.Problems) > 0 && list.Problems[0].Reason == "disconnected" })
	cluster.Put(t, options.Namespace, gatedRun)
	link.setCut(false)
	list.await("what was made meanwhile", func() bool {
		return len(list.Problems) == 0 && slices.ContainsFunc(list.Rows.Put, func(row view.Row) bool { return row.Name == "gated" })
	})
}
