package controller_test

import (
	"flag"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/controller"
)

func parse(line string) (options controller.Options, err error) {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	options.AddFlags(flags)
	err = flags.Parse(strings.Fields(line))
	return options, err
}

func TestFlags(t *testing.T) {
	for line, want := range map[string]string{
		"":                                    "<nil> [] [] 1m0s 1048576",
		"--shards=3 --leader-elect":           "&{3 kubevela  15s} [] [] 1m0s 1048576",
		"--leader-elect --leader-elect=false": "<nil> [] [] 1m0s 1048576",
		"--deny-networks=10.1.2.3/8,2001:db8::1 --deny-networks= --deny-hosts=*.Example.com.,db --max-outbound-timeout=5s --max-response-bytes=9": "<nil> [10.0.0.0/8 2001:db8::1/128] [*.example.com db] 5s 9",
	} {
		o, err := parse(line)
		if got := fmt.Sprint(o.Election, o.DenyNetworks, o.DenyHosts, o.MaxOutboundTimeout, o.MaxResponseBytes); got != want || err != nil {
			t.Errorf("%q: got %s (%v), want %s", line, got, err, want)
		}
	}
}

func TestZeroRetriesAndRevisionsMeanNone(t *testing.T) {
	o, err := parse("--max-workflow-step-error-retry-times=0 --application-revision-limit=0")
	if got := fmt.Sprint(*o.Limits.Retries, *o.RevisionLimit, *o.DefinitionRevisionLimit); got != "0 0 20" || err != nil {
		t.Errorf("got %s (%v)", got, err)
	}
}

func TestADenyRuleThatCouldNeverMatchIsRefused(t *testing.T) {
	for _, line := range []string{
		"--deny-networks=example.com", "--deny-networks=10.0.0.0/33", "--deny-networks=::ffff:10.0.0.0/104",
		"--deny-hosts=https://example.com", "--deny-hosts=example.com:443", "--deny-hosts=a.*.com",
	} {
		if _, err := parse(line); err == nil || !strings.Contains(err.Error(), "expected a") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
