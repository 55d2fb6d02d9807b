package ui

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/rollout"
	"github.com/lateen-dev/lateen/internal/ui/view"
)

// releaseFeed follows the records of an Application's releases. A record is deleted moments after
// its release ends, so the feed remembers the last that did.
type releaseFeed struct {
	*feed[storedRelease]

	mu    sync.Mutex
	ended []view.Release
}

type storedRelease struct {
	view.Release
	err error
}

func followReleases(ctx context.Context, c client.WithWatch, app client.ObjectKey, wake func()) *releaseFeed {
	f := &releaseFeed{}
	f.feed = &feed[storedRelease]{client: c, list: &corev1.ConfigMapList{}, keep: f.read, wake: wake, query: []client.ListOption{
		client.InNamespace(app.Namespace),
		client.MatchingLabels{oam.LabelAppName: app.Name, oam.LabelAppNamespace: app.Namespace},
		client.HasLabels{rollout.LabelRelease},
	}}
	f.start(ctx)
	return f
}

func (f *releaseFeed) read(object client.Object) storedRelease {
	record, err := rollout.Read(object.(*corev1.ConfigMap).Data)
	if err != nil {
		return storedRelease{err: err}
	}
	release := view.ReleaseOf(string(object.GetUID()), record)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ended = nil; release.Ended {
		f.ended = []view.Release{release}
	}
	return storedRelease{Release: release}
}

// releases returns those that have a record, or else the one that ended last.
func (f *releaseFeed) releases() (releases []view.Release, err error) {
	stored, err := f.current()
	for _, one := range stored {
		if one.err == nil {
			releases = append(releases, one.Release)
		}
		err = errors.Join(err, one.err)
	}
	if len(releases) == 0 {
		f.mu.Lock()
		defer f.mu.Unlock()
		return slices.Clone(f.ended), err
	}
	slices.SortFunc(releases, func(a, b view.Release) int { return strings.Compare(a.Step+a.Key, b.Step+b.Key) })
	return releases, err
}
