package apply_test

import "testing"

// deployClaims deploys a rendered claim and a StatefulSet, and waits for the StatefulSet's claim.
func (r *run) deployClaims() *run {
	r.deploy(claim("files"), statefulSet("db"))
	r.w.await("StatefulSet/db", "status readyReplicas", "1")
	return r
}

func TestClaimsOutliveUpdatesAndDeletionAndAreTakenBack(t *testing.T) {
	w := newWorld(t)
	other := rule("garbage-collect", "resourceTypes: [StatefulSet]", "strategy: onAppUpdate")
	r := w.app("shop", other).deployClaims()
	files, data := w.field("Claim/files", pathUID), w.field("Claim/data-db-0", pathUID)
	r = r.next(other).deploy(configMap("x", "1"))
	w.expectGone("StatefulSet/db")
	w.expectReleased("Claim/files", "Claim/data-db-0")
	w.expectError(w.app("stranger").try(claim("files")), "belongs to no Application")

	r.next().deployClaims().dismantle(false)
	w.expectReleased("Claim/files", "Claim/data-db-0")

	w.remove("Application/shop")
	w.app("shop").deployClaims()
	w.expect("Claim/files", pathOwner, "shop")
	w.expect("Claim/files", "metadata annotations lateen.dev/released-by", "")
	w.expect("Claim/files", pathUID, files)
	w.expect("Claim/data-db-0", pathUID, data)
}

func TestOneRuleDeletesRenderedAndStatefulSetClaims(t *testing.T) {
	for _, selector := range []string{"resourceTypes: [PersistentVolumeClaim]", "componentNames: [files, db]"} {
		t.Run(selector, func(t *testing.T) {
			w := newWorld(t)
			w.create(claim("data-db-1")) // the name fits, the labels do not
			selecting := rule("garbage-collect", selector, "strategy: onAppUpdate")
			w.app("shop", selecting).deployClaims().next(selecting).deploy(configMap("x", "1"))
			w.expectGone("Claim/files")
			w.awaitGone("Claim/data-db-0")
			w.expectKept("Claim/data-db-1")
		})
	}
}

func TestClaimsUnderOnAppDeleteLastUntilDeletion(t *testing.T) {
	w := newWorld(t)
	selecting := rule("garbage-collect", "resourceTypes: [PersistentVolumeClaim]", "strategy: onAppDelete")
	r := w.app("shop", selecting).deployClaims().next(selecting).deploy(configMap("x", "1"))
	w.expectGone("StatefulSet/db")
	w.expectKept("Claim/files", "Claim/data-db-0")
	r.restarted().dismantle(false)
	w.expectGone("Claim/files", "Claim/data-db-0")
}

func TestStaleStatefulSetDoesNotCostItsClaims(t *testing.T) {
	w := newWorld(t)
	selecting := rule("garbage-collect", "resourceTypes: [PersistentVolumeClaim]", "")
	r := w.app("shop", selecting).deploy(statefulSet("db"))
	w.awaitExists("Claim/data-db-0")
	w.freeze()
	w.patch("StatefulSet/db", "metadata: {labels: {app.oam.dev/name: other}}")
	r.dismantle(false)
	w.expectKept("StatefulSet/db", "Claim/data-db-0")
}

func TestNamespaceHoldingAClaimIsKeptAndTakenBack(t *testing.T) {
	w := newWorld(t)
	full, empty := "Namespace/"+w.namespace+"-full", "Namespace/"+w.namespace+"-empty"
	r := w.app("shop").deploy(object(full, ""), object(empty, ""))
	w.create(claim(w.namespace + "-full/data"))
	r = r.next().deploy(configMap("x", "1"))
	w.expectReleased(full)
	w.expectGone(empty)

	r = r.next(rule("garbage-collect", "resourceTypes: [Namespace]", "")).deploy(object(full, ""))
	w.expect(full, pathOwner, "shop")
	r.dismantle(false)
	w.expectGone(full)
}

func TestClaimIsRecreatedOnlyIfARuleSelectsIt(t *testing.T) {
	w := newWorld(t)
	recreate := rule("resource-update", "resourceNames: [data]", "strategy: {recreateFields: [spec.accessModes]}")
	changed := object("Claim/data", "spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}")
	r := w.app("shop").deploy(claim("data")).next(recreate)
	w.expectRefusal(r.try(changed), "loses data")
	w.expectNoRequest("DELETE")
	r.next(recreate, rule("garbage-collect", "resourceNames: [data]", "")).deploy(changed)
	w.expect("Claim/data", "spec accessModes", "[ReadWriteMany]")
}
