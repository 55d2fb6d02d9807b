package controller

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/lateen-dev/lateen/internal/clusters"
)

// pins returns a test of whether anything, in any shard, names a DefinitionRevision. It searches
// the text of specs, so it knows of owners that have had no pass yet.
func (c *core) pins(ctx context.Context) (func(namespace, revision string) bool, error) {
	users := slices.Concat(c.sources.Workflows.All(), c.sources.Policies.All())
	if c.shard.IsWhole() {
		users = slices.Concat(users, c.applications.mirror.All(), c.workflowRuns.mirror.All())
	} else {
		for _, kind := range []schema.GroupVersionKind{applicationKind, workflowRunKind} {
			owners, err := c.client.List(ctx, clusters.Query{Kind: kind})
			if err != nil {
				return nil, fmt.Errorf("list the objects of kind %s: %w", kind.Kind, err)
			}
			users = append(users, owners...)
		}
	}
	return func(_, revision string) bool {
		spellings := spellingsOf(revision)
		return slices.ContainsFunc(users, func(user *clusters.Object) bool {
			return slices.ContainsFunc(spellings, func(spelling []byte) bool { return bytes.Contains(user.Content(), spelling) })
		})
	}, nil
}

// spellingsOf returns the JSON strings that name a revision such as web-v1.2.3, exactly or by a range.
func spellingsOf(revision string) (spellings [][]byte) {
	for i := range revision {
		if !strings.HasPrefix(revision[i:], "-v") {
			continue
		}
		for pin := revision[i+1:]; pin != ""; pin = pin[:max(strings.LastIndex(pin, "."), 0)] {
			spellings = append(spellings, []byte(`"`+revision[:i]+"@"+pin+`"`))
		}
	}
	return spellings
}
