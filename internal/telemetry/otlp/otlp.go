// Package otlp finds the collector that traces are sent to.
package otlp

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"

	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

// NewExporter returns an exporter to the collector at endpoint, or else to the one that the OTEL_
// environment names. It returns nil if there is none, and makes no connection.
func NewExporter(ctx context.Context, endpoint string) (sdktrace.SpanExporter, error) {
	wanted := os.Getenv("OTEL_TRACES_EXPORTER")
	if wanted == "none" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") || endpoint == "" && wanted == "" && setting("ENDPOINT") == "" {
		return nil, nil
	}
	if wanted != "" && wanted != "otlp" {
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER: expected otlp or none, got %q", wanted)
	}
	var overGRPC []otlptracegrpc.Option
	var overHTTP []otlptracehttp.Option
	if endpoint != "" {
		base, err := url.Parse(endpoint)
		if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" {
			return nil, fmt.Errorf("the OTLP endpoint: expected a URL such as http://collector:4318, got %q", endpoint)
		}
		overGRPC = append(overGRPC, otlptracegrpc.WithEndpointURL(endpoint))
		overHTTP = append(overHTTP, otlptracehttp.WithEndpointURL(base.JoinPath("v1", "traces").String()))
	}
	switch protocol := setting("PROTOCOL"); protocol {
	case "", "http/protobuf":
		return otlptracehttp.New(ctx, overHTTP...)
	case "grpc":
		return otlptracegrpc.New(ctx, overGRPC...)
	default:
		return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL: expected http/protobuf or grpc, got %q", protocol)
	}
}

func setting(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}
