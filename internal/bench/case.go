package bench

import (
	"encoding/json"
	"errors"
	"fmt"

	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/manifest"
)

// tree is a JSON object of any shape.
type tree = map[string]any

// testCase is one item of a case file.
type testCase struct {
	Name       string `json:"name"`
	Properties tree   `json:"properties"`
	Context    tree   `json:"context"`
	Sandbox    bool   `json:"sandbox"`
	changes

	// For a step.
	Outputs     map[string]string `json:"outputs"`
	Timeout     string            `json:"timeout"`
	Retry       *v1alpha1.Retry   `json:"retry"`
	Application *struct {
		Components []v1beta1.Component `json:"components"`
		Policies   []v1beta1.AppPolicy `json:"policies"`
	} `json:"application"`
	Attempts []attempt `json:"attempts"`

	// Component is what a trait is put on, with the traits that come before it.
	Component *struct {
		Type       string          `json:"type"`
		Properties tree            `json:"properties"`
		Traits     []v1beta1.Trait `json:"traits"`
	} `json:"component"`
	// Traits come after the component or trait under test.
	Traits []v1beta1.Trait `json:"traits"`

	Want *want `json:"want"`

	source manifest.Value
}

// changes sets up what a definition finds around it. Each lasts until a later one replaces it.
type changes struct {
	Objects []tree `json:"objects"`
	// Live has a merge patch for each object, which stands for what its controller has done.
	Live map[string]tree `json:"live"`
	// Replies is keyed by the path of a call.
	Replies map[string]reply `json:"replies"`
}

// attempt is what happens before one attempt at a step, and what must hold after it.
type attempt struct {
	changes
	Resume bool  `json:"resume"`
	Want   *want `json:"want"`
}

// reply answers a call in one of three ways: as a server, with an error, or in its function's place.
type reply struct {
	Status int               `json:"status"`
	Header map[string]string `json:"header"`
	// Body is text, or anything else as JSON.
	Body any `json:"body"`

	Error string `json:"error"`

	Returns any    `json:"returns"`
	Wait    string `json:"wait"`
}

func (r reply) isResponse() bool { return r.Status != 0 || r.Header != nil || r.Body != nil }
func (r reply) isResult() bool   { return r.Returns != nil || r.Wait != "" }

// want is what a case asserts. Written out, it is also how a result is shown and recorded.
type want struct {
	Error    string   `json:"error,omitzero"`
	Phase    string   `json:"phase,omitzero"`
	Reason   string   `json:"reason,omitzero"`
	Healthy  *bool    `json:"healthy,omitzero"`
	Message  *string  `json:"message,omitzero"`
	Elapsed  string   `json:"elapsed,omitzero"`
	Warnings []string `json:"warnings,omitempty"`
	// Details, Outputs and each of Objects hold values by path.
	Details tree            `json:"details,omitzero"`
	Outputs tree            `json:"outputs,omitzero"`
	Calls   []wantedCall    `json:"calls,omitzero"`
	Objects map[string]tree `json:"objects,omitzero"`
}

// wantedCall is written as a call's path, or as a mapping from that to its arguments by path.
type wantedCall struct {
	path string
	args tree
}

func (c wantedCall) MarshalJSON() ([]byte, error) {
	if c.args == nil {
		return json.Marshal(c.path)
	}
	return json.Marshal(map[string]tree{c.path: c.args})
}

func (c *wantedCall) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.path) == nil {
		return nil
	}
	var byPath map[string]tree
	if err := kjson.Unmarshal(data, &byPath); err != nil || len(byPath) != 1 {
		return errors.New("must be the path of a call, or {PATH: {ARGUMENT: VALUE}}")
	}
	for path, args := range byPath {
		c.path, c.args = path, args
	}
	return nil
}

// readCases refuses whatever would not be acted on, since a check that is ignored cannot fail.
func readCases(file string, text []byte, subject v1beta1.DefinitionType) ([]*testCase, error) {
	items, err := manifest.ReadItems(file, text)
	if err != nil {
		return nil, err
	}
	if len(items) == 0 {
		return nil, fmt.Errorf("%s: holds no case", file)
	}
	cases, named := make([]*testCase, len(items)), map[string]bool{}
	for i, item := range items {
		c, err := manifest.Decode[testCase](item)
		if err != nil {
			return nil, err
		}
		c.source = item
		if err := c.validate(subject); err != nil {
			return nil, err
		}
		if named[c.Name] {
			return nil, item.Field("name").Errorf("an earlier case has this name")
		}
		cases[i], named[c.Name] = c, true
	}
	return cases, nil
}
