package render

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// ClusterVersion is `context.clusterVersion`.
type ClusterVersion struct {
	Major      string
	Minor      int64
	GitVersion string
	Platform   string
}

// VersionOf converts what an API server reports. Providers add to the minor version, as in "31+".
func VersionOf(info *version.Info) ClusterVersion {
	digits := strings.TrimRightFunc(info.Minor, func(r rune) bool { return r < '0' || r > '9' })
	minor, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return ClusterVersion{}
	}
	return ClusterVersion{Major: info.Major, Minor: minor, GitVersion: info.GitVersion, Platform: info.Platform}
}

// Tree returns the version as templates see it. The zero version stands for the Kubernetes that
// Lateen is built against.
func (v ClusterVersion) Tree() map[string]any {
	v = cmp.Or(v, ClusterVersion{Major: "1", Minor: 37, GitVersion: "v1.37.0"})
	return map[string]any{"major": v.Major, "minor": v.Minor, "gitVersion": v.GitVersion, "platform": v.Platform}
}

// ComponentHash identifies a component's entry, whatever the order and spacing of its properties.
func ComponentHash(component v1beta1.Component) (string, error) {
	tree, err := cuevalue.From(component)
	if err != nil {
		return "", err
	}
	canonical, err := json.Marshal(tree)
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:8]), err
}

// context returns what all templates see. Costly fields are made only for one that reads them.
func (j *job) context(template *definitions.Template) (context map[string]any, err error) {
	app, request := j.app, j.request
	context = map[string]any{
		"name":           request.Component.Name,
		"namespace":      j.namespace(),
		"appName":        app.Name,
		"appRevision":    app.Revision,
		"appRevisionNum": app.RevisionNumber,
		"appLabels":      app.Labels,
		"appAnnotations": app.Annotations,
		"publishVersion": app.Annotations[oam.AnnotationPublishVersion],
		"workflowName":   app.Annotations[oam.AnnotationWorkflowName],
		"revision":       j.namedRevision(),
		"cluster":        cmp.Or(request.Cluster, oam.LocalCluster),
		"clusterVersion": cmp.Or(request.ClusterVersion, app.ClusterVersion).Tree(),
		"replicaKey":     request.ReplicaKey,
		"parameter":      j.properties,
	}
	if j.namedRevision() == "" && template.ReadsContext("revision") {
		if context["revision"], err = ComponentHash(request.Component); err != nil {
			return nil, err
		}
	}
	if template.ReadsContext("components") {
		if context["components"], err = cuevalue.From(append([]v1beta1.Component{}, app.Components...)); err != nil {
			return nil, fmt.Errorf("context.components: %w", err)
		}
	}
	if j.definition.Type == v1beta1.PolicyType {
		context["artifacts"] = map[string]any{}
	}
	return context, nil
}

func (j *job) namedRevision() string {
	return cmp.Or(j.request.Revision, j.request.Component.ExternalRevision)
}

// traitContext adds what has been rendered so far.
func (j *job) traitContext(template *definitions.Template, context map[string]any) {
	context["componentType"] = j.definition.Name
	output := j.drafts[0].tree
	if template.ReadsContext("output", "status") {
		j.result.ReadsLive = true
		if status, ok := j.request.Live["status"]; ok {
			output = maps.Clone(output)
			output["status"] = status
		}
	}
	context["output"] = output
	if len(j.drafts) > 1 && template.ReadsContext("outputs") {
		outputs := make(map[string]any, len(j.drafts))
		for _, d := range j.drafts[1:] {
			outputs[d.output] = d.tree
		}
		context["outputs"] = outputs
	}
}
