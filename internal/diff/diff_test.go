package diff_test

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/clusters/clusterstest"
	"github.com/lateen-dev/lateen/internal/diff"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

var config *rest.Config

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(box *sandbox.Sandbox) error {
		config = box.Config()
		_, err := clusterstest.NewServer(context.Background(), config)
		return err
	})
}

// listCounter counts lists by resource.
type listCounter struct {
	next  http.RoundTripper
	mu    *sync.Mutex
	lists map[string]int
}

func (c listCounter) RoundTrip(request *http.Request) (*http.Response, error) {
	if !request.URL.Query().Has("watch") {
		c.mu.Lock()
		c.lists[path.Base(request.URL.Path)]++
		c.mu.Unlock()
	}
	return c.next.RoundTrip(request)
}

func TestNothingIsListedForEachApplication(t *testing.T) {
	const fleet = 20
	var text strings.Builder
	for i := range fleet {
		fmt.Fprintf(&text, `--- {apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: app-%d, namespace: team-%[1]d},
  spec: {components: [{name: web, type: worker, properties: {image: nginx}}]}}
`, i)
	}
	documents, err := manifest.Read([]string{manifest.Stdin}, strings.NewReader(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	counted, lists := rest.CopyConfig(config), map[string]int{}
	counted.Wrap(func(next http.RoundTripper) http.RoundTripper { return listCounter{next, &mu, lists} })
	cluster, err := client.New(counted, client.Options{Scheme: api.NewScheme()})
	if err != nil {
		t.Fatal(err)
	}

	results, err := diff.Compare(t.Context(), cluster, counted, deploy.Last(deploy.Batches(documents, "default")))
	if err != nil || len(results) != fleet {
		t.Fatalf("got %d results and %v, want %d", len(results), err, fleet)
	}
	for _, result := range results {
		if len(result.Outcomes) != 2 || result.Outcomes[1].Action != apply.Create {
			t.Errorf("%s: got %v and %v, want its Deployment created", result.Document.Origin, result.Outcomes, result.Problems)
		}
	}
	mu.Lock()
	defer mu.Unlock()
	for _, resource := range []string{"resourcetrackers", "componentdefinitions"} {
		if lists[resource] != 1 {
			t.Errorf("%s were listed %d times", resource, lists[resource])
		}
	}
}
