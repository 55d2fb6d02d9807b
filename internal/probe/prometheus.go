package probe

import (
	"cmp"
	"fmt"
	"math"

	"github.com/prometheus/common/model"

	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/metrics"
)

const (
	prometheusScope = `value: number, labels: [string]: string`
	maxSeries       = 1000
)

func (*Prometheus) name() string { return "prometheus" }

func (p *Prometheus) validate() error {
	return cmp.Or(validateURL("address", p.Address), required("query", p.Query), required("expect", p.Expect),
		p.SecretRef.validate(), validateExpectation(p.Expect, prometheusScope))
}

func (p *Prometheus) sample(t *try) Sample {
	expect, err := parseExpectation(p.Expect)
	if err != nil {
		return errored(err)
	}
	series, err := p.query(t)
	switch {
	case err != nil:
		return errored(err)
	case len(series) == 0:
		return found(NoData, "the query gives no series")
	case len(series) > maxSeries:
		return found(Error, "the query gives %d series, and may give at most %d", len(series), maxSeries)
	}
	// The worst series decides: one that fails, or else one without data.
	var worst Sample
	for i, one := range series {
		sample := t.judgeSeries(expect, one)
		if sample.Outcome == Fail || sample.Outcome == Error {
			return sample
		}
		if i == 0 || worst.Outcome == Pass && sample.Outcome == NoData {
			worst = sample
		}
	}
	if worst.Outcome == Pass && len(series) > 1 {
		worst.Detail = fmt.Sprintf("each of %d series meets `%s`", len(series), p.Expect)
	}
	return worst
}

func (p *Prometheus) query(t *try) (model.Vector, error) {
	if t.Network == nil {
		return nil, providers.Permanent(providers.ErrNoNetwork)
	}
	secret, err := t.credentials(p.SecretRef)
	if err != nil {
		return nil, err
	}
	ctx, cancel := t.bounded()
	defer cancel()
	return metrics.Series(ctx, authorized{t.Network.Transport(secret.tls), secret.authorization}, p.Address, p.Query)
}

func (t *try) judgeSeries(expect expectation, series *model.Sample) Sample {
	value := float64(series.Value)
	var sample Sample
	switch {
	case series.Histogram != nil:
		sample = found(Error, "the query gives a histogram, and must give numbers")
	case math.IsNaN(value):
		sample = found(NoData, "the query gives NaN")
	default:
		labels := make(map[string]any, len(series.Metric))
		for name, text := range series.Metric {
			labels[string(name)] = string(text)
		}
		// Neither CUE nor JSON has an infinity.
		value = max(-math.MaxFloat64, min(value, math.MaxFloat64))
		sample = t.judge(expect, map[string]any{"value": value, "labels": labels})
		sample.Value = &value
	}
	if len(series.Metric) > 0 {
		sample.Detail += " for " + series.Metric.String()
	}
	return sample
}
