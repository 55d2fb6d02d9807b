// Package probe asks a target whether it is well, and judges the answers over time. A [Sampler]
// takes one [Sample] of a [Spec], and a [Tally] turns samples into a [Verdict].
package probe

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

// Spec is one probe, of exactly one kind. Its CUE form is #Spec in `vela/probe`.
type Spec struct {
	Name string `json:"name,omitempty"`

	HTTP       *HTTP       `json:"http,omitempty"`
	TCP        *Endpoint   `json:"tcp,omitempty"`
	GRPC       *GRPC       `json:"grpc,omitempty"`
	Kube       *Kube       `json:"kube,omitempty"`
	Prometheus *Prometheus `json:"prometheus,omitempty"`

	Interval      string `json:"interval,omitempty"`
	InitialDelay  string `json:"initialDelay,omitempty"`
	SampleTimeout string `json:"sampleTimeout,omitempty"`
	// SuccessThreshold is how many samples must pass in a row.
	SuccessThreshold int `json:"successThreshold,omitempty"`
	// FailureThreshold is how many of the last Window samples must fail. With 0, no number is enough.
	FailureThreshold *int         `json:"failureThreshold,omitempty"`
	Window           int          `json:"window,omitempty"`
	OnNoData         NoDataPolicy `json:"onNoData,omitempty"`
	// Deadline is how long the probe may stay undecided, once InitialDelay is over.
	Deadline string `json:"deadline,omitempty"`
}

// NoDataPolicy says what a sample without data counts as.
type NoDataPolicy string

// The values of onNoData.
const (
	NoDataWaits  NoDataPolicy = "wait"
	NoDataFails  NoDataPolicy = "fail"
	NoDataPasses NoDataPolicy = "pass"
)

// Service is a port of a Kubernetes Service.
type Service struct {
	Name      string `json:"service,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	// Port is a number or a name. A Service with one port needs neither.
	Port intstr.IntOrString `json:"port,omitzero"`
}

// Endpoint is a Service, or any host:port.
type Endpoint struct {
	Service
	Address string `json:"address,omitempty"`
}

// SecretRef names a Secret in the owner's namespace. It holds token, or username and password;
// and ca.crt, client.crt and client.key.
type SecretRef struct {
	Name string `json:"name"`
}

// HTTP asks a Service or a URL. Unless Expect reads the status, that must be 2xx.
type HTTP struct {
	Service
	Scheme    string            `json:"scheme,omitempty"`
	Path      string            `json:"path,omitempty"`
	URL       string            `json:"url,omitempty"`
	Headers   map[string]string `json:"headers,omitempty"`
	Expect    string            `json:"expect,omitempty"`
	SecretRef *SecretRef        `json:"secretRef,omitempty"`
}

// GRPC asks grpc.health.v1. Only SERVING passes.
type GRPC struct {
	Endpoint
	HealthService string `json:"healthService,omitempty"`
	// TLS is implied by a Secret that holds certificates.
	TLS       bool       `json:"tls,omitempty"`
	SecretRef *SecretRef `json:"secretRef,omitempty"`
}

// Kube reads an object, which must have Condition true and meet Expect.
type Kube struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Namespace  string `json:"namespace,omitempty"`
	Condition  string `json:"condition,omitempty"`
	Expect     string `json:"expect,omitempty"`
}

// Prometheus makes an instant query, each series of which must meet Expect.
type Prometheus struct {
	Address   string     `json:"address"`
	Query     string     `json:"query"`
	Expect    string     `json:"expect"`
	SecretRef *SecretRef `json:"secretRef,omitempty"`
}

// kind is what each of the five sorts of probe can do.
type kind interface {
	name() string
	validate() error
	sample(t *try) Sample
}

func (s Spec) kinds() (kinds []kind) {
	if s.HTTP != nil {
		kinds = append(kinds, s.HTTP)
	}
	if s.TCP != nil {
		kinds = append(kinds, tcp{*s.TCP})
	}
	if s.GRPC != nil {
		kinds = append(kinds, s.GRPC)
	}
	if s.Kube != nil {
		kinds = append(kinds, s.Kube)
	}
	if s.Prometheus != nil {
		kinds = append(kinds, s.Prometheus)
	}
	return kinds
}

func (s Spec) interval() time.Duration      { return durationOr(s.Interval, 10*time.Second) }
func (s Spec) initialDelay() time.Duration  { return durationOr(s.InitialDelay, 0) }
func (s Spec) sampleTimeout() time.Duration { return durationOr(s.SampleTimeout, 5*time.Second) }
func (s Spec) deadline() time.Duration      { return durationOr(s.Deadline, 10*time.Minute) }
func (s Spec) successThreshold() int        { return cmp.Or(s.SuccessThreshold, 3) }
func (s Spec) failureThreshold() int        { return ptr.Deref(s.FailureThreshold, 3) }
func (s Spec) window() int                  { return cmp.Or(s.Window, max(10, s.failureThreshold())) }

func durationOr(text string, fallback time.Duration) time.Duration {
	if duration, err := time.ParseDuration(text); err == nil {
		return duration
	}
	return fallback
}
