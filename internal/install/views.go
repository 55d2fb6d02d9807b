package install

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// viewFiles holds the queries that the vela CLI reads from the cluster and evaluates itself, for
// `vela logs`, `vela status --pod` and the like.
//
//go:embed views
var viewFiles embed.FS

// views returns a ConfigMap for each view. Those that query an Application end with shared.cue.
func views() ([]*unstructured.Unstructured, error) {
	shared, err := viewFiles.ReadFile("views/shared.cue")
	if err != nil {
		return nil, err
	}
	files, err := fs.Glob(viewFiles, "views/*-view.cue")
	if err != nil {
		return nil, err
	}
	configMaps := make([]*unstructured.Unstructured, len(files))
	for i, file := range files {
		text, err := viewFiles.ReadFile(file)
		if err != nil {
			return nil, err
		}
		template := string(text)
		if strings.HasPrefix(template, `import "vela/ql"`) {
			template += "\n" + string(shared)
		}
		configMaps[i] = &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "v1",
			"kind":       "ConfigMap",
			"metadata":   map[string]any{"name": strings.TrimSuffix(path.Base(file), ".cue")},
			"data":       map[string]any{"template": template},
		}}
	}
	return configMaps, nil
}
