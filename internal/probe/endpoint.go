package probe

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/providers"
)

// place is where a connection goes.
type place struct {
	// label names it to users, authority to the server, and address to the network.
	label, authority, address string
}

// validate checks a Service that has an alternative, such as a URL.
func (s Service) validate(alternative, value string) error {
	switch {
	case value != "" && s != (Service{}):
		return fmt.Errorf("%s: it takes the place of service, namespace and port", alternative)
	case value == "" && s.Name == "":
		return fmt.Errorf("service: it is required, or else %s", alternative)
	case s.Port.IntVal != 0 && len(validation.IsValidPortNum(int(s.Port.IntVal))) > 0:
		return fmt.Errorf("port: %d is not between 1 and 65535", s.Port.IntVal)
	}
	return cmp.Or(validateLabel("service", s.Name), validateLabel("namespace", s.Namespace))
}

func (e Endpoint) validate() error {
	if host, port, _ := net.SplitHostPort(e.Address); e.Address != "" && (host == "" || port == "") {
		return fmt.Errorf("address: %q is not of the form host:port", e.Address)
	}
	return e.Service.validate("address", e.Address)
}

// locate finds an endpoint. If there is nothing to connect to, it returns the sample that says why.
//
// A Service is reached at its cluster IP. Its DNS name would do, but resolvers remember for a while
// that a name did not exist, and a canary's Service is probed as soon as it is made.
func (t *try) locate(at Endpoint) (place, *Sample) {
	switch {
	case t.Network == nil:
		return place{}, new(errored(providers.Permanent(providers.ErrNoNetwork)))
	case at.Name == "":
		return place{at.Address, at.Address, at.Address}, nil
	}
	var service corev1.Service
	live, err := t.get("v1", "Service", cmp.Or(at.Namespace, t.TargetNamespace), at.Name)
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &service)
	}
	if err != nil {
		return place{}, new(unread(err))
	}
	hasIP := service.Spec.ClusterIP != "" && service.Spec.ClusterIP != corev1.ClusterIPNone
	port, err := portOf(service.Spec.Ports, at.Port, hasIP)
	if err != nil {
		return place{}, new(found(Fail, "Service %s %s", at.Name, err))
	}
	authority := net.JoinHostPort(service.Name+"."+service.Namespace+".svc", port)
	to := place{label: net.JoinHostPort(service.Name, port), authority: authority, address: authority}
	if hasIP {
		to.address = net.JoinHostPort(service.Spec.ClusterIP, port)
	}
	return to, nil
}

// portOf picks a Service's port. Without a cluster IP nothing maps ports, so any number will do.
func portOf(ports []corev1.ServicePort, wanted intstr.IntOrString, hasIP bool) (string, error) {
	if !hasIP && wanted.IntVal != 0 {
		return wanted.String(), nil
	}
	unnamed := wanted.IntVal == 0 && wanted.StrVal == ""
	var offered []string
	for _, port := range ports {
		number := strconv.Itoa(int(port.Port))
		if unnamed && len(ports) == 1 || port.Port == wanted.IntVal || port.Name != "" && port.Name == wanted.StrVal {
			return number, nil
		}
		offered = append(offered, strings.TrimSpace(port.Name+" "+number))
	}
	if unnamed {
		return "", errors.New("needs a port to be named, of: " + strings.Join(offered, ", "))
	}
	return "", fmt.Errorf("has no port %s, only: %s", wanted.String(), strings.Join(offered, ", "))
}

// tcp passes if a connection is accepted.
type tcp struct{ Endpoint }

func (tcp) name() string { return "tcp" }

func (p tcp) sample(t *try) Sample {
	to, problem := t.locate(p.Endpoint)
	if problem != nil {
		return *problem
	}
	ctx, cancel := t.bounded()
	defer cancel()
	conn, err := t.Network.DialContext(ctx, "tcp", to.address)
	if err != nil {
		return t.unanswered(to.label, err)
	}
	_ = conn.Close() // it was accepted, which is all that was asked
	return found(Pass, "%s accepts connections", to.label)
}
