// Package admission serves the controller's webhooks. One records who wrote an object, and one
// refuses what could never run. Neither writes anything, and any number of replicas may serve them.
package admission

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/library"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/toolchain"
)

// shutdownGrace lets the requests under way end. The API server waits 10 seconds for one.
const shutdownGrace = 10 * time.Second

// Options is what a Server needs.
type Options struct {
	// Address is where to listen.
	Address string
	// Name is that of the webhook configurations and, in SystemNamespace, of their Service and Secret.
	Name, SystemNamespace string
	// Client and Tools must be the Server's alone, since it keeps definitions in them.
	Client *clusters.Client
	Tools  *toolchain.Toolchain
	// Authority gets its key from the Server.
	Authority *identity.Authority
	Log       logr.Logger
}

// Server serves the webhooks, and looks after their certificates.
type Server struct {
	Options
	keys *keeper
	// evaluations holds a token for each check under way.
	evaluations chan struct{}
	serving     atomic.Bool

	// These are set before the first request.
	library        *library.Library
	clusterVersion render.ClusterVersion
}

// New returns a Server. It makes no request.
func New(options Options) *Server {
	s := &Server{Options: options, evaluations: make(chan struct{}, maxEvaluations)}
	s.keys = newKeeper(&s.Options)
	return s
}

// HasKey is closed once the Authority can seal and open records.
func (s *Server) HasKey() <-chan struct{} { return s.keys.loaded }

// CheckReady is a readiness check.
func (s *Server) CheckReady(*http.Request) error {
	if !s.serving.Load() || !s.keys.trusted.Load() {
		return errors.New("the webhooks are not served yet")
	}
	return nil
}

// NeedLeaderElection tells a manager to start the Server on every replica.
func (*Server) NeedLeaderElection() bool { return false }

// Start serves until ctx ends.
func (s *Server) Start(ctx context.Context) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { s.keys.run(groupCtx); return nil })
	group.Go(func() error { return s.serve(groupCtx) })
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

func (s *Server) serve(ctx context.Context) error {
	info, err := s.Client.Version(ctx)
	if err != nil {
		return fmt.Errorf("read the cluster's version: %w", err)
	}
	s.clusterVersion = render.VersionOf(&info)
	s.library, err = library.New(ctx, library.Options{Client: s.Client, Compiler: s.Tools.Compiler, SystemNamespace: s.SystemNamespace, SystemPackagesOnly: true})
	if err != nil {
		return err
	}
	select {
	case <-s.HasKey():
	case <-ctx.Done():
		return ctx.Err()
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", s.Address)
	if err != nil {
		return fmt.Errorf("serve the webhooks: %w", err)
	}
	mux := http.NewServeMux()
	for path, handler := range map[string]admission.HandlerFunc{"POST /attribute": s.attribute, "POST /validate": s.validate} {
		mux.Handle(path, &admission.Webhook{Handler: handler})
	}
	server := &http.Server{Handler: mux, ReadTimeout: shutdownGrace, IdleTimeout: 2 * time.Minute, TLSConfig: &tls.Config{
		MinVersion:     tls.VersionTLS13,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.keys.serving.Load(), nil },
	}}
	server.ErrorLog = slog.NewLogLogger(logr.ToSlogHandler(s.Log), slog.LevelInfo)
	ended := make(chan error, 1)
	go func() { ended <- server.ServeTLS(listener, "", "") }()
	s.serving.Store(true)
	select {
	case err := <-ended:
		return fmt.Errorf("serve the webhooks: %w", err)
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	return server.Shutdown(ctx)
}
