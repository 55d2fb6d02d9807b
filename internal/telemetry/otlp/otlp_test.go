package otlp_test

import (
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/internal/telemetry/otlp"
)

func setEnvironment(t *testing.T, settings string) {
	for _, name := range []string{"SDK_DISABLED", "TRACES_EXPORTER", "EXPORTER_OTLP_ENDPOINT", "EXPORTER_OTLP_TRACES_ENDPOINT", "EXPORTER_OTLP_PROTOCOL", "EXPORTER_OTLP_TRACES_PROTOCOL"} {
		t.Setenv("OTEL_"+name, "")
	}
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv("OTEL_"+name, value)
	}
}

func TestTracesAreOffUnlessAskedFor(t *testing.T) {
	url := newCollector(t).URL
	for _, c := range []struct {
		flag, environment string
		on                bool
		fault             string
	}{
		{},
		{flag: url, on: true},
		{environment: "EXPORTER_OTLP_ENDPOINT=" + url, on: true},
		{environment: "EXPORTER_OTLP_TRACES_ENDPOINT=" + url + " EXPORTER_OTLP_PROTOCOL=grpc", on: true},
		{flag: url, environment: "SDK_DISABLED=true"},
		{flag: url, environment: "TRACES_EXPORTER=none"},
		{flag: "collector:4318", fault: "expected a URL"},
		{flag: url, environment: "EXPORTER_OTLP_PROTOCOL=http/json", fault: "expected http/protobuf or grpc"},
		{environment: "TRACES_EXPORTER=zipkin", fault: "expected otlp or none"},
	} {
		setEnvironment(t, c.environment)
		exporter, err := otlp.NewExporter(t.Context(), c.flag)
		if (exporter != nil) != c.on || (err != nil) != (c.fault != "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%+v: got %v, %v", c, exporter, err)
		}
		if exporter != nil {
			must(t, exporter.Shutdown(t.Context()))
		}
	}
}
