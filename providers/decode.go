package providers

import (
	"cuelang.org/go/cue"
	"sigs.k8s.io/json"
)

func decode(args cue.Value, target any) error {
	data, err := args.MarshalJSON()
	if err == nil {
		err = json.UnmarshalCaseSensitivePreserveInts(data, target)
	}
	if err != nil {
		return &ArgumentError{Err: err}
	}
	return nil
}
