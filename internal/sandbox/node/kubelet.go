package node

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"google.golang.org/grpc/test/bufconn"
)

// ErrSimulated answers any request that needs a running container.
var ErrSimulated = errors.New("pods in the sandbox are simulated: no container runs")

// Kubelet answers the API server's calls to the node, through memory: a pod's
// log says that it is simulated, and exec, attach and port-forward fail.
type Kubelet struct {
	pipe   *bufconn.Listener
	server *http.Server
}

// StartKubelet starts serving with the given certificate.
func StartKubelet(certificate tls.Certificate) *Kubelet {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /containerLogs/", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintln(w, ErrSimulated)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, ErrSimulated.Error(), http.StatusNotImplemented)
	})
	k := &Kubelet{
		pipe:   bufconn.Listen(16 << 10),
		server: &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)},
	}
	listener := tls.NewListener(k.pipe, &tls.Config{Certificates: []tls.Certificate{certificate}})
	go func() { _ = k.server.Serve(listener) }() // an in-memory listener fails only by being closed
	return k
}

// Dial connects to the kubelet.
func (k *Kubelet) Dial(ctx context.Context) (net.Conn, error) {
	return k.pipe.DialContext(ctx)
}

// Close stops serving.
func (k *Kubelet) Close() error {
	return k.server.Close()
}
