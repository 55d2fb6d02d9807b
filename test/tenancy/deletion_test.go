package tenancy_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/internal/identity"
)

// stranded returns an Application with an object that its author is no longer allowed to touch.
func (w *world) stranded() *unstructured.Unstructured {
	binding := w.grant(w.tenant, w.away, "cluster-admin")
	shop := w.tenant.apply("%s", app("shop", objects(box("$away"))))
	w.await(shop, running)
	w.must(w.admin.cluster.Delete(w.Context(), binding))
	w.awaitAccess(w.tenant, w.away, false)
	return shop
}

func TestDriftIsNotRepairedWithRightsThatAreGone(t *testing.T) {
	w := newWorld(t)
	shop := w.stranded()
	w.must(w.admin.cluster.Delete(t.Context(), w.parse("%s", box("$away"))))
	if w.await(shop, forbidden); w.exists(configMap, w.away, "box") {
		t.Error("it was created again")
	}
}

func TestADeletionThatIsForbiddenSaysSoAndHasWaysOut(t *testing.T) {
	for way, stays := range map[[2]string]bool{{identity.Annotation, identity.TakeOver}: false, {"lateen.dev/abandon-forbidden", "true"}: true} {
		t.Run(way[0], func(t *testing.T) {
			w := newWorld(t)
			shop := w.stranded()
			w.must(w.tenant.cluster.Delete(t.Context(), shop))
			w.await(shop, "status: deleting", forbidden, way[0]+"="+way[1])
			w.admin.annotate(shop, way[0], way[1])
			if w.awaitExists(application, w.home, "shop", false); w.exists(configMap, w.away, "box") != stays {
				t.Errorf("want the object to stay: %t", stays)
			}
		})
	}
}

func TestANamespaceIsNotHeldUpByRightsThatWentWithIt(t *testing.T) {
	w := newWorld(t)
	w.stranded()
	const namespace = "apiVersion: v1, kind: Namespace"
	w.must(w.admin.cluster.Delete(t.Context(), w.parse("{%s, metadata: {name: $home}}", namespace)))
	if w.awaitExists(application, w.home, "shop", false); !w.exists(configMap, w.away, "box") {
		t.Error("the object was deleted, by someone who was not allowed to")
	}
}
