package probe

import (
	"cmp"
	"context"
	"net"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	grpccredentials "google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	health "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

func (*GRPC) name() string { return "grpc" }

func (g *GRPC) validate() error { return cmp.Or(g.Endpoint.validate(), g.SecretRef.validate()) }

func (g *GRPC) sample(t *try) Sample {
	to, problem := t.locate(g.Endpoint)
	if problem != nil {
		return *problem
	}
	secret, err := t.credentials(g.SecretRef)
	if err != nil {
		return errored(err)
	}
	security := insecure.NewCredentials()
	if g.TLS || secret.tls != nil {
		security = grpccredentials.NewTLS(secret.tlsConfig())
	}
	// gRPC reduces a dialer's error to text, which would hide a refusal by the network's guard.
	var dialErr atomic.Pointer[error]
	client, err := grpc.NewClient("passthrough:///"+to.authority, grpc.WithTransportCredentials(security), grpc.WithUserAgent("lateen-probe"),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			conn, err := t.Network.DialContext(ctx, "tcp", to.address)
			if err != nil {
				dialErr.Store(&err)
			}
			return conn, err
		}))
	if err != nil {
		return errored(err)
	}
	defer func() { _ = client.Close() }()

	ctx, cancel := t.bounded()
	defer cancel()
	if secret.authorization != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", secret.authorization)
	}
	answer, err := health.NewHealthClient(client).Check(ctx, &health.HealthCheckRequest{Service: g.HealthService})
	target := to.label
	if g.HealthService != "" {
		target = g.HealthService + " at " + target
	}
	switch refusal := status.Convert(err); {
	case err == nil && answer.GetStatus() == health.HealthCheckResponse_SERVING:
		return found(Pass, "%s is SERVING", target)
	case err == nil:
		return found(Fail, "%s is %s", target, answer.GetStatus())
	case dialErr.Load() != nil:
		return t.unanswered(target, *dialErr.Load())
	case refusal.Code() == codes.DeadlineExceeded:
		return t.unanswered(target, context.DeadlineExceeded)
	default:
		return found(Fail, "%s gives %s: %s", target, refusal.Code(), refusal.Message())
	}
}
