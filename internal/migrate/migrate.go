// Package migrate finds out what taking a cluster over from KubeVela would do. It only reads.
package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/library"
	"github.com/lateen-dev/lateen/internal/live"
	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/revision"
	"github.com/lateen-dev/lateen/internal/shard"
	"github.com/lateen-dev/lateen/internal/toolchain"
)

// parallelism bounds the Applications that are checked at once.
const parallelism = 8

// Kind says what a finding is about.
type Kind string

// The kinds of finding, the gravest first.
const (
	// KubeVela is a part of it that still runs or stands.
	KubeVela Kind = "kubevela"
	// Unsupported is something that Lateen refuses.
	Unsupported Kind = "unsupported"
	// Immutable, Pods and Differs are what the next run would change with the spec as it is.
	Immutable Kind = "immutable"
	Pods      Kind = "pods"
	Differs   Kind = "differs"
	// Runs is work that starts with the takeover.
	Runs Kind = "runs"
	// Note is what could not be compared, or was amiss before.
	Note Kind = "note"
)

func (k Kind) rank() int {
	return slices.Index([]Kind{KubeVela, Unsupported, Immutable, Pods, Differs, Runs, Note}, k)
}

// Blocks reports whether a finding should be dealt with before the takeover.
func (k Kind) Blocks() bool { return k.rank() <= Immutable.rank() }

// Finding is one thing to know. It names fields and never their values, which may be secret.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Subject string `json:"subject"`
	Message string `json:"message"`
}

// Report is the outcome of a check.
type Report struct {
	Applications int `json:"applications"`
	// Compared counts the objects that were rendered again, and compared with KubeVela's.
	Compared int       `json:"compared"`
	Findings []Finding `json:"findings"`
}

// Options says what to check.
type Options struct {
	// Namespace is empty for the Applications of all.
	Namespace string
	// SystemNamespace holds the definitions that every namespace may use; vela-system if empty.
	SystemNamespace string
}

type checker struct {
	client    *clusters.Client
	tools     *toolchain.Toolchain
	sources   *live.Sources
	revisions *revision.Store
	version   render.ClusterVersion
	// registered holds the names of the member clusters.
	registered map[string]bool
	// trackers holds those of each Application.
	trackers map[types.NamespacedName][]*clusters.Object

	mu     sync.Mutex
	report Report
}

// Check works before `lateen install` as well as after.
func Check(ctx context.Context, config *rest.Config, mapper meta.RESTMapper, options Options) (*Report, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	c, err := newChecker(ctx, config, mapper, cmp.Or(options.SystemNamespace, oam.SystemNamespace))
	if err != nil {
		return nil, err
	}
	apps, err := list[v1beta1.Application](ctx, c.client, clusters.Query{Kind: v1beta1.GroupVersion.WithKind("Application"), Namespace: options.Namespace})
	if err != nil {
		return nil, err
	}
	if err := c.listTrackers(ctx, options.Namespace); err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelism)
	group.Go(func() error { return errors.Join(c.checkControllers(ctx), c.checkWebhooks(ctx), c.checkPolicies(ctx)) })
	for _, app := range apps {
		group.Go(func() error { return (&application{checker: c, app: app}).check(ctx) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	c.report.Applications = len(apps)
	slices.SortFunc(c.report.Findings, func(a, b Finding) int {
		return cmp.Or(a.Kind.rank()-b.Kind.rank(), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Message, b.Message))
	})
	return &c.report, nil
}

func newChecker(ctx context.Context, config *rest.Config, mapper meta.RESTMapper, systemNamespace string) (*checker, error) {
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	c := &checker{report: Report{Findings: []Finding{}}, registered: map[string]bool{"": true}}
	var errs [2]error
	c.client, errs[0] = clusters.NewClient(config, httpClient, mapper)
	c.tools, errs[1] = toolchain.New(nil)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	// The mirrors would wait for ever for a kind that the user may not list.
	for _, kind := range append(library.Kinds(), v1beta1.GroupVersion.WithKind("ApplicationRevision")) {
		if _, err := list[struct{}](ctx, c.client, clusters.Query{Kind: kind, MetadataOnly: true}); err != nil {
			return nil, err
		}
	}
	members, err := list[metav1.PartialObjectMetadata](ctx, c.client, clusters.Query{
		Kind: corev1.SchemeGroupVersion.WithKind("Secret"), Namespace: systemNamespace, Labels: clusters.LabelCredentialType, MetadataOnly: true,
	})
	info, infoErr := c.client.Version(ctx)
	if err := errors.Join(err, infoErr); err != nil {
		return nil, err
	}
	for _, member := range members {
		c.registered[member.Name] = true
	}
	c.version = render.VersionOf(&info)

	c.sources = &live.Sources{Client: c.client, Mapper: mapper, Network: outbound.New(outbound.Options{})}
	if c.sources.Library, err = library.New(ctx, library.Options{Client: c.client, Compiler: c.tools.Compiler, SystemNamespace: systemNamespace}); err != nil {
		return nil, err
	}
	if _, err := c.tools.SetPackages(c.sources.Library.Packages(), c.sources.Network); err != nil {
		c.add(Unsupported, "Packages", "%v", err)
	}
	uncounted := prometheus.NewCounterVec(prometheus.CounterOpts{Name: "revisions"}, []string{"action"})
	c.revisions = revision.NewStore(ctx, c.client, shard.Shard{}, uncounted, func(types.NamespacedName, bool) {})
	select {
	case <-c.revisions.Synced():
		return c, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// listTrackers makes one list for all Applications, since each goes through every tracker in the cluster.
func (c *checker) listTrackers(ctx context.Context, namespace string) error {
	query := clusters.Query{Kind: v1beta1.GroupVersion.WithKind("ResourceTracker")}
	if namespace != "" {
		query.Labels = labels.Set{oam.LabelAppNamespace: namespace}.String()
	}
	trackers, err := c.client.List(ctx, query)
	if err != nil {
		return fmt.Errorf("list the ResourceTrackers: %w", err)
	}
	c.trackers = map[types.NamespacedName][]*clusters.Object{}
	for _, tracker := range trackers {
		owner := apply.OwnerOf(tracker)
		c.trackers[owner] = append(c.trackers[owner], tracker)
	}
	return nil
}

func (c *checker) add(kind Kind, subject, format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.report.Findings = append(c.report.Findings, Finding{kind, subject, fmt.Sprintf(format, args...)})
}

func list[T any](ctx context.Context, client *clusters.Client, query clusters.Query) ([]*T, error) {
	objects, err := client.List(ctx, query)
	if err != nil {
		return nil, fmt.Errorf("list the objects of kind %s: %w", query.Kind.Kind, err)
	}
	return decode[T](objects)
}

func decode[T any](objects []*clusters.Object) ([]*T, error) {
	decoded := make([]*T, len(objects))
	for i, object := range objects {
		decoded[i] = new(T)
		if err := object.Decode(decoded[i]); err != nil {
			return nil, err
		}
	}
	return decoded, nil
}
