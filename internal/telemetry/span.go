package telemetry

import (
	"context"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel/trace"
	"k8s.io/apimachinery/pkg/util/rand"
)

// Span is a timed piece of work, as KubeVela logs it. Its id is its parent's, a dot, and its own
// name, and is on every line that is logged within it. So are the ids of the trace that it is in.
type Span struct {
	id     string
	start  time.Time
	root   logr.Logger
	fields []any
	// untraced is log without the ids of a trace.
	log, untraced logr.Logger
}

type spanKey struct{}

// StartPass starts a root span, for one pass of a reconciler.
func StartPass(ctx context.Context, log logr.Logger, fields ...any) (context.Context, *Span) {
	return start(ctx, "i-"+rand.String(8), log, fields)
}

// StartSpan starts a child of the span in ctx, or a root span if there is none.
func StartSpan(ctx context.Context, name string, fields ...any) (context.Context, *Span) {
	parent, ok := ctx.Value(spanKey{}).(*Span)
	if !ok {
		return StartPass(ctx, logr.FromContextOrDiscard(ctx), fields...)
	}
	return start(ctx, parent.id+"."+name, parent.root, slices.Concat(parent.fields, fields))
}

func start(ctx context.Context, id string, root logr.Logger, fields []any) (context.Context, *Span) {
	span := &Span{id: id, start: time.Now(), root: root, fields: fields}
	span.untraced = root.WithValues(append([]any{"spanID", id}, fields...)...)
	if span.log = span.untraced; IsTraced(ctx) {
		span.log = span.log.WithValues(idsOf(trace.SpanFromContext(ctx))...)
	}
	return logr.NewContext(context.WithValue(ctx, spanKey{}, span), span.log), span
}

// SpanID returns the id of the span in ctx, or "".
func SpanID(ctx context.Context) string {
	if span, ok := ctx.Value(spanKey{}).(*Span); ok {
		return span.id
	}
	return ""
}

// End logs the span's outcome and duration, and returns the duration.
func (s *Span) End(outcome string, fields ...any) time.Duration {
	took := time.Since(s.start)
	s.log.Info("[Finished]: "+s.id+"("+outcome+")", append(slices.Clip(fields), "duration", took)...)
	return took
}
