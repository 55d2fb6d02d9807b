package metrics

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"cuelang.org/go/cue/cuecontext"
	"github.com/prometheus/client_golang/api"
	prometheus "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/internal/exchange"
)

// Query asks a Prometheus server for the present value of a scalar, or of a vector of one sample.
func Query(ctx context.Context, network providers.Network, endpoint, query string) (float64, error) {
	ctx, cancel := context.WithTimeout(ctx, network.MaxTimeout())
	defer cancel()
	answer, err := Series(ctx, network.Transport(nil), endpoint, query)
	if err != nil {
		return 0, err
	}
	if len(answer) != 1 || answer[0].Histogram != nil {
		return 0, fmt.Errorf("the query gives %d samples, and must give one number", len(answer))
	}
	return float64(answer[0].Value), nil
}

// Series makes an instant query. A scalar comes back as one series with no labels.
func Series(ctx context.Context, transport http.RoundTripper, endpoint, query string) (model.Vector, error) {
	server, err := exchange.Parse(endpoint)
	if err != nil {
		return nil, &providers.ArgumentError{Err: fmt.Errorf("metricEndpoint: %w", err)}
	}
	client, err := api.NewClient(api.Config{Address: endpoint, RoundTripper: transport})
	if err != nil {
		return nil, exchange.WithoutURL(err)
	}
	answer, _, err := prometheus.NewAPI(client).Query(ctx, query, time.Time{})
	if err != nil {
		refusal, refused := errors.AsType[*prometheus.Error](err)
		err = fmt.Errorf("query %s: %w", server.Host, exchange.WithoutURL(err))
		if refused && refusal.Type == prometheus.ErrBadData {
			return nil, providers.Permanent(err)
		}
		return nil, err
	}
	switch answer := answer.(type) {
	case *model.Scalar:
		return model.Vector{{Value: answer.Value}}, nil
	case model.Vector:
		return answer, nil
	}
	return nil, providers.Permanent(errors.New("the query must give a scalar or an instant vector"))
}

// Meets reports whether a value meets a condition such as ">=0.9". NaN, which a rate of no
// requests gives, meets none.
func Meets(value float64, condition string) (bool, error) {
	if math.IsNaN(value) {
		return false, nil
	}
	finite := max(-math.MaxFloat64, min(value, math.MaxFloat64))
	if comparison, err := cuevalue.ParseExpr("condition", strconv.FormatFloat(finite, 'f', -1, 64)+" "+condition); err == nil {
		if met, err := cuecontext.New().BuildExpr(comparison).Bool(); err == nil {
			return met, nil
		}
	}
	return false, fmt.Errorf("condition: %q is not a comparison such as \">=0.9\"", condition)
}
