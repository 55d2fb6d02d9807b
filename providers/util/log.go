package util

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/go-logr/logr"

	"github.com/lateen-dev/lateen/providers"
)

// LogConfigKey is the key of a run's context ConfigMap that says where its steps' logs are. It
// holds a JSON object of [LogConfig] by step name.
const LogConfigKey = "logConfig"

// shownLevel is `#Log`'s default level, which is written at any verbosity.
const shownLevel = 3

// LogConfig says where a step's logs are.
type LogConfig struct {
	// Data is set if the step writes to the controller's own log.
	Data   bool      `json:"data,omitempty"`
	Source LogSource `json:"source,omitzero"`
}

// LogSource is logs outside the controller.
type LogSource struct {
	URL       string        `json:"url,omitempty"`
	Resources []LogResource `json:"resources,omitempty"`
}

// LogResource selects pods, by name or by labels.
type LogResource struct {
	Name          string            `json:"name,omitempty"`
	Namespace     string            `json:"namespace,omitempty"`
	Cluster       string            `json:"cluster,omitempty"`
	LabelSelector map[string]string `json:"labelSelector,omitempty"`
}

type logArgs struct {
	Data   any       `json:"data"`
	Level  int       `json:"level"`
	Source LogSource `json:"source"`
}

func log(ctx context.Context, call providers.Call, args logArgs) (none providers.Nothing, err error) {
	step := call.Step
	if args.Data != nil {
		text, ok := args.Data.(string)
		if !ok {
			encoded, err := json.Marshal(args.Data)
			if err != nil {
				return none, err
			}
			text = string(encoded)
		}
		// `vela workflow logs` keeps the lines that hold the step's id, "cue logs" and the owner,
		// and prints their first quoted string.
		logr.FromContextOrDiscard(ctx).V(max(args.Level-shownLevel, 0)).Info(step.Mask(text), "stepSessionID", step.ID(), "owner", step.Owner(), "source", "cue logs")
	}
	step.EditNote(LogConfigKey, func(old string) string {
		configs := map[string]LogConfig{}
		_ = json.Unmarshal([]byte(cmp.Or(old, "{}")), &configs) // A damaged note is written anew.
		config := configs[step.Name()]
		config.Data = config.Data || args.Data != nil
		config.Source.URL = cmp.Or(step.Mask(args.Source.URL), config.Source.URL)
		if len(args.Source.Resources) > 0 {
			config.Source.Resources = args.Source.Resources
		}
		configs[step.Name()] = config
		text, _ := json.Marshal(configs) // Strings and maps of them always encode.
		return string(text)
	})
	return none, nil
}
