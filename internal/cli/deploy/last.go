package deploy

import (
	"slices"

	"github.com/lateen-dev/lateen/internal/manifest"
)

// Last returns one batch with the last version of each object.
func Last(batches []Batch) Batch {
	seen := map[string]bool{}
	unseen := func(documents []manifest.Document) []manifest.Document {
		return slices.DeleteFunc(slices.Clone(documents), func(d manifest.Document) bool {
			id := d.Content.GetKind() + " " + identity(d.Object)
			superseded := seen[id]
			seen[id] = true
			return superseded
		})
	}
	var last Batch
	for _, batch := range slices.Backward(batches) {
		last.Support, last.Owners = append(unseen(batch.Support), last.Support...), append(unseen(batch.Owners), last.Owners...)
	}
	return last
}
