// Package charts holds the Helm chart, from which `lateen install` takes the controller's manifests.
package charts

import "embed"

// Files has the parts of the chart that are written by hand and need no Helm.
//
//go:embed lateen/values.yaml lateen/values.schema.json lateen/templates/*.* lateen/files/dashboard.json
var Files embed.FS
