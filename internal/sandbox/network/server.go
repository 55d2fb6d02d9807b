package network

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"time"

	"google.golang.org/grpc"
	health "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/test/bufconn"
)

const pipeBytes = 16 << 10

// podListener yields one connection to a pod.
type podListener struct {
	net.Listener
	to endpoint
}

type endpointKey struct{}

func (n *Network) connect(ctx context.Context, to endpoint) (net.Conn, error) {
	pipe := bufconn.Listen(pipeBytes)
	defer func() { _ = pipe.Close() }()                       // this ends Serve, and leaves the connection open
	go func() { _ = n.server.Serve(podListener{pipe, to}) }() // it fails only by being closed
	return pipe.DialContext(ctx)
}

// newServer returns the one server behind all pods. It speaks HTTP and gRPC, without TLS.
func (n *Network) newServer() *http.Server {
	rpc := grpc.NewServer()
	health.RegisterHealthServer(rpc, healthServer{pods: n.pods})
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	protocols.SetUnencryptedHTTP2(true)
	return &http.Server{
		Protocols: &protocols, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
		BaseContext: func(listener net.Listener) context.Context {
			return context.WithValue(context.Background(), endpointKey{}, listener.(podListener).to)
		},
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc") {
				rpc.ServeHTTP(w, r)
				return
			}
			answer, err := n.pods.answer(r.Context().Value(endpointKey{}).(endpoint))
			if err != nil {
				panic(http.ErrAbortHandler) // hangs up, as a pod that has gone would
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(answer.Status)
			_ = json.NewEncoder(w).Encode(answer) // a caller may leave early
		}),
	}
}

// healthServer gives a pod's health, whichever gRPC service is asked about.
type healthServer struct {
	health.UnimplementedHealthServer
	pods *podTable
}

func (h healthServer) Check(ctx context.Context, _ *health.HealthCheckRequest) (*health.HealthCheckResponse, error) {
	status := health.HealthCheckResponse_NOT_SERVING
	if answer, err := h.pods.answer(ctx.Value(endpointKey{}).(endpoint)); err == nil && answer.Status == http.StatusOK {
		status = health.HealthCheckResponse_SERVING
	}
	return &health.HealthCheckResponse{Status: status}, nil
}
