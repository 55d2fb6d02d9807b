package providers

import "context"

// Invoker makes a call, and returns its result.
type Invoker func(ctx context.Context, call Call) (any, error)

// Observer surrounds each call, to trace or time it. It makes the call through invoke, with the
// context that the function is to get, and returns what came of that. Calls run concurrently.
//
// A call's arguments, result and error may hold secrets: show them only through [Step.Mask].
type Observer func(ctx context.Context, call Call, invoke Invoker) (any, error)

type observerKey struct{}

// WithObserver returns a context under which calls pass through observer, and then through any
// earlier one. That includes the calls of a component which a step's call renders.
func WithObserver(ctx context.Context, observer Observer) context.Context {
	if observer == nil {
		return ctx
	}
	earlier := observerOf(ctx)
	return context.WithValue(ctx, observerKey{}, Observer(func(ctx context.Context, call Call, invoke Invoker) (any, error) {
		return observer(ctx, call, func(ctx context.Context, call Call) (any, error) { return earlier(ctx, call, invoke) })
	}))
}

func observerOf(ctx context.Context) Observer {
	if observer, ok := ctx.Value(observerKey{}).(Observer); ok {
		return observer
	}
	return func(ctx context.Context, call Call, invoke Invoker) (any, error) { return invoke(ctx, call) }
}
