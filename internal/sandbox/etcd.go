package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"time"

	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3rpc"
	"google.golang.org/grpc"
	"google.golang.org/grpc/test/bufconn"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apiserver/pkg/server/egressselector"
	"k8s.io/apiserver/pkg/storage/storagebackend"
)

// etcdPipeSize is the buffer of each in-memory connection, in each direction.
const etcdPipeSize = 64 << 10

// etcd is a one-member cluster that opens no socket. The API server reaches it
// through memory, so no other process can, and it needs no credentials.
type etcd struct {
	member *embed.Etcd
	server *grpc.Server
	pipe   *bufconn.Listener
}

func startEtcd(ctx context.Context, dir *stateDir, log *logWriter) (*etcd, error) {
	config := embed.NewConfig()
	config.Name = "sandbox"
	config.InitialCluster = config.InitialClusterFromName(config.Name)
	config.Dir = dir.file(etcdDir)
	config.UnsafeNoFsync = dir.temporary
	config.ListenPeerUrls, config.ListenClientUrls = nil, nil
	config.ZapLoggerBuilder = embed.NewZapLoggerBuilder(newZapLogger(log))
	// Even a lone member waits out an election timeout before it leads.
	config.TickMs, config.ElectionMs = 20, 100
	config.WatchProgressNotifyInterval = 5 * time.Second // as kubeadm sets it

	member, err := embed.StartEtcd(config)
	if err != nil {
		return nil, err
	}
	select {
	case <-member.Server.ReadyNotify():
	case <-member.Server.StopNotify():
		member.Close()
		return nil, errors.New("stopped before it was ready")
	case <-ctx.Done():
		member.Close()
		return nil, ctx.Err()
	}

	e := &etcd{member: member, server: v3rpc.Server(member.Server, nil, nil), pipe: bufconn.Listen(etcdPipeSize)}
	go func() { _ = e.server.Serve(e.pipe) }() // an in-memory listener fails only by being closed
	return e, nil
}

// transport tells the API server how to reach etcd.
func (e *etcd) transport() storagebackend.TransportConfig {
	return storagebackend.TransportConfig{
		// Never dialled, but unique: Kubernetes shares a compactor between all
		// servers of a process that name the same address.
		ServerList:   []string{"unix:///in-memory/" + rand.Text()},
		EgressLookup: dialOnly(e.pipe.DialContext),
	}
}

func (e *etcd) stop() error {
	e.server.Stop()
	e.member.Close()
	return nil
}

// dialOnly makes the API server connect through dial, whatever the address.
func dialOnly(dial func(context.Context) (net.Conn, error)) egressselector.Lookup {
	return func(egressselector.NetworkContext) (utilnet.DialFunc, error) {
		return func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx) }, nil
	}
}
