package probe

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
)

// The limits of a probe.
const (
	minInterval = 10 * time.Millisecond
	maxWindow   = 1000
)

// Validate returns the first reason why the probe cannot be run, or could never pass. It may be
// called before or after Expand.
func (s Spec) Validate() error {
	only, err := s.kind()
	if err != nil {
		return err
	}
	if err := only.validate(); err != nil {
		return fmt.Errorf("%s.%w", only.name(), err)
	}
	return cmp.Or(
		validateDuration("interval", s.Interval, minInterval),
		validateDuration("initialDelay", s.InitialDelay, 0),
		validateDuration("sampleTimeout", s.SampleTimeout, time.Millisecond),
		validateDuration("deadline", s.Deadline, time.Millisecond),
		s.validateThresholds(),
	)
}

func (s Spec) kind() (kind, error) {
	kinds := s.kinds()
	switch len(kinds) {
	case 0:
		return nil, errors.New("a probe needs one of http, tcp, grpc, kube and prometheus")
	case 1:
		return kinds[0], nil
	}
	return nil, fmt.Errorf("a probe is of one kind, and this one has both %s and %s", kinds[0].name(), kinds[1].name())
}

func validateDuration(field, text string, least time.Duration) error {
	if text == "" {
		return nil
	}
	duration, err := time.ParseDuration(text)
	if err != nil {
		return fmt.Errorf("%s: %q is not a duration such as 30s or 5m", field, text)
	}
	if duration < least {
		return fmt.Errorf("%s: %s is less than %s", field, text, least)
	}
	return nil
}

func (s Spec) validateThresholds() error {
	switch {
	case s.SuccessThreshold < 0 || s.failureThreshold() < 0 || s.Window < 0:
		return errors.New("successThreshold, failureThreshold and window may not be negative")
	case s.window() > maxWindow:
		return fmt.Errorf("window and failureThreshold may be at most %d", maxWindow)
	case s.failureThreshold() > s.window():
		return fmt.Errorf("failureThreshold: %d failures do not fit in a window of %d samples", s.failureThreshold(), s.window())
	case float64(s.successThreshold()-1)*float64(s.interval()) >= float64(s.deadline()):
		return fmt.Errorf("deadline: %s is too short for %d samples that are %s apart", s.deadline(), s.successThreshold(), s.interval())
	case !slices.Contains([]NoDataPolicy{"", NoDataWaits, NoDataFails, NoDataPasses}, s.OnNoData):
		return fmt.Errorf("onNoData: %q is not wait, fail or pass", s.OnNoData)
	}
	return nil
}

// validateURL never quotes the URL, which may hold a token.
func validateURL(field, address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return fmt.Errorf("%s: it must start with http://host or https://host", field)
	}
	return nil
}

func validateLabel(field, name string) error {
	if name != "" && len(validation.IsDNS1123Label(variable.ReplaceAllString(name, "x"))) > 0 {
		return fmt.Errorf("%s: %q is not a name of lower-case letters, digits and dashes", field, name)
	}
	return nil
}

func required(field, value string) error {
	if value == "" {
		return fmt.Errorf("%s: it is required", field)
	}
	return nil
}

func (r *SecretRef) validate() error {
	if r == nil {
		return nil
	}
	return required("secretRef.name", r.Name)
}
