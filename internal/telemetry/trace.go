package telemetry

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

const (
	scope = "github.com/lateen-dev/lateen"
	// flushTimeout bounds how long a collector that is down delays the end of the process.
	flushTimeout = 5 * time.Second
)

// Tracer makes an OpenTelemetry trace of each run. A nil one makes none.
type Tracer struct{ provider *sdktrace.TracerProvider }

// NewTracer returns a Tracer that sends in the background, and obeys the OTEL_ environment.
func NewTracer(exporter sdktrace.SpanExporter, version string) (*Tracer, error) {
	service, err := resource.New(context.Background(), resource.WithTelemetrySDK(),
		resource.WithAttributes(attribute.String("service.name", "lateen"), attribute.String("service.version", version)), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	return &Tracer{sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service), sdktrace.WithIDGenerator(runIDs{}))}, nil
}

// Close sends the spans that have ended.
func (t *Tracer) Close() error {
	if t == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
	defer cancel()
	return t.provider.Shutdown(ctx)
}

// runIDs derives a root span's ids from its run, so that a process which takes the run up goes
// on with the same trace.
type runIDs struct{}

type runKey struct{}

func (runIDs) NewIDs(ctx context.Context) (traceID trace.TraceID, spanID trace.SpanID) {
	run, _ := ctx.Value(runKey{}).(string)
	sum := sha256.Sum256([]byte(run))
	return trace.TraceID(sum[:16]), trace.SpanID(sum[16:24])
}

func (runIDs) NewSpanID(context.Context, trace.TraceID) (id trace.SpanID) {
	rand.Read(id[:])
	return id
}

// Run is the root span of a run. It is sent only by the process in which the run ends. A nil one does nothing.
type Run struct{ span trace.Span }

// StartRun starts or takes up the trace of the run that id stands for. fields are keys and values in turn.
func (t *Tracer) StartRun(name, id string, started time.Time, fields ...string) *Run {
	if t == nil {
		return nil
	}
	_, span := t.provider.Tracer(scope).Start(context.WithValue(context.Background(), runKey{}, id), name,
		trace.WithTimestamp(started), trace.WithAttributes(attributes(fields, nil)...))
	return &Run{span}
}

// Enter returns a context in which spans are the run's.
func (r *Run) Enter(ctx context.Context) context.Context {
	if r == nil {
		return ctx
	}
	return trace.ContextWithSpan(ctx, r.span)
}

// End ends the run in a phase. failure is empty for one that has succeeded, and must be masked.
func (r *Run) End(log logr.Logger, phase, failure string) {
	if r != nil {
		finish(r.span, phase, failure)
		log.Info("The run has ended", append(idsOf(r.span), "phase", phase)...)
	}
}

func finish(span trace.Span, outcome, failure string) {
	if span.SetAttributes(attribute.String("lateen.outcome", outcome)); failure != "" {
		span.SetStatus(codes.Error, failure)
	}
	span.End()
}

// idsOf returns the fields that tie a line of the log to a span.
func idsOf(span trace.Span) []any {
	return []any{"trace_id", span.SpanContext().TraceID().String(), "span_id", span.SpanContext().SpanID().String()}
}

func attributes(fields []string, mask func(string) string) (all []attribute.KeyValue) {
	for i := 1; i < len(fields); i += 2 {
		value := fields[i]
		if mask != nil {
			value = mask(value)
		}
		if value != "" {
			all = append(all, attribute.String("lateen."+fields[i-1], value))
		}
	}
	return all
}

// IsTraced reports whether ctx is within a run whose spans are sent.
func IsTraced(ctx context.Context) bool { return trace.SpanContextFromContext(ctx).IsSampled() }

type maskKey struct{}

// WithMask returns a context whose operations show texts only through mask.
func WithMask(ctx context.Context, mask func(string) string) context.Context {
	return context.WithValue(ctx, maskKey{}, mask)
}

// Operation is a span within a run's trace. A nil one does nothing.
type Operation struct {
	span   trace.Span
	log    logr.Logger
	name   string
	fields []string
	mask   func(string) string
}

// StartOperation starts a child of the span in ctx, if that is traced. fields are keys and values
// in turn. They are masked at the end, since the operation itself may be what reads a secret.
func StartOperation(ctx context.Context, name string, fields ...string) (context.Context, *Operation) {
	if !IsTraced(ctx) {
		return ctx, nil
	}
	o := &Operation{name: name, fields: append([]string(nil), fields...), log: logr.Discard()}
	o.mask, _ = ctx.Value(maskKey{}).(func(string) string)
	ctx, o.span = trace.SpanFromContext(ctx).TracerProvider().Tracer(scope).Start(ctx, name)
	if parent, ok := ctx.Value(spanKey{}).(*Span); ok {
		o.log = parent.untraced.WithValues(idsOf(o.span)...)
		ctx = logr.NewContext(ctx, o.log)
	}
	return ctx, o
}

// End ends the operation. failure is empty unless it has failed, and is left out if nothing can mask it.
func (o *Operation) End(outcome, failure string) {
	if o == nil {
		return
	}
	if failure != "" && o.mask == nil {
		failure = outcome
	} else if failure != "" {
		failure = o.mask(failure)
	}
	o.span.SetAttributes(attributes(o.fields, o.mask)...)
	finish(o.span, outcome, failure)
	o.log.V(1).Info("Finished "+o.name, "outcome", outcome)
}

// EndWith is End for an operation that either succeeds or fails.
func (o *Operation) EndWith(err error) {
	if o != nil && err != nil {
		o.End("failed", err.Error())
	} else {
		o.End("succeeded", "")
	}
}
