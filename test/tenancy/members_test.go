package tenancy_test

import (
	"fmt"
	"testing"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/clusters"
)

// The member is the same sandbox, reached with its administrator's credentials.
func TestAClusterSecretLendsATenantNothing(t *testing.T) {
	w := newWorld(t)
	for namespace, name := range map[string]string{oam.SystemNamespace: w.away, w.home: w.home} {
		registration, err := clusters.SecretOf(namespace, name, config, nil)
		w.must(err)
		w.must(w.admin.cluster.Create(t.Context(), registration))
	}
	const theirs = "{" + secret + ", metadata: {name: theirs}}"
	placed := func(name, manifest, cluster, namespace, policies string) string {
		return app(name, objects(manifest)+fmt.Sprintf(", policies: [{name: there, type: topology, properties: {clusters: [%s], namespace: %s}}, %s]", cluster, namespace, policies))
	}
	w.await(w.admin.apply("%s", placed("theirs", theirs, "$away", "$away", "")), running)
	w.await(w.tenant.apply("%s", placed("allowed", box("$home"), "$away", "$home", "")), running)
	w.await(w.tenant.apply("%s", placed("write", box("$away"), "$away", "$away", "")), forbidden)
	w.await(w.tenant.apply("%s", placed("read", theirs, "$away", "$away", "{name: look, type: read-only, properties: {rules: [{selector: {resourceTypes: [Secret]}}]}}")), forbidden)
	w.await(w.tenant.apply("%s", placed("own", box("$away"), "$home", "$away", "")), `no cluster "$home"`)
}
