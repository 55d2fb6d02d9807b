//go:build browser

package ui_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// shop holds at each stage until it is approved, so that no load can make the browser miss one.
func shop(image string) string {
	return fmt.Sprintf(`
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: shop}
spec:
  components:
    - name: shop
      type: webservice
      properties: {image: %q, ports: [{port: 8080, expose: true}]}
      traits: [{type: scaler, properties: {replicas: 4}}]
  workflow:
    steps:
      - name: release
        type: canary
        properties:
          stages: [{weight: 25, approval: true}, {weight: 50, approval: true}]
          analysis: [{name: answers, http: {service: $(canary.service), expect: status < 400}, interval: 300ms}]
          settle: 200ms
          drain: 500ms`, image)
}

func wantImage(t *testing.T, namespace, want string) {
	t.Helper()
	var deployment appsv1.Deployment
	if err := cluster.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: "shop"}, &deployment); err != nil {
		t.Fatal(err)
	}
	if got := deployment.Spec.Template.Spec.Containers[0].Image; got != want {
		t.Fatalf("the Deployment has the image %s, want %s", got, want)
	}
}

func TestACanaryIsApprovedAndABadOneRollsBack(t *testing.T) {
	options := cluster.Namespace(t)
	p := open(t, options)
	cluster.Put(t, options.Namespace, shop("shop:1"))
	p.press(".owners a", "shop")
	p.count("[data-step=release][data-phase=succeeded]", 1)

	cluster.Put(t, options.Namespace, shop("shop:2"))
	for stage, share := range []struct{ stable, canary string }{{"75%3 pods", "25%1 pod"}, {"50%2 pods", "50%2 pods"}} {
		p.see(".stages li.waiting", fmt.Sprint("Stage ", stage+1))
		p.count(".stages li.good", stage)
		p.see(".side.stable", share.stable)
		p.see(".side.canary", share.canary)
		p.see(".probe .badge", "passed")
		p.see(".plot", "latest 200passes if status < 400")
		p.see(".notice", fmt.Sprintf("stage %d of 2", stage+1))
		wantImage(t, options.Namespace, "shop:1")
		p.press(".notice button", "Approve")
	}
	p.see(".stages .badge", "promoted")
	p.count(".stages li.good", 3)
	p.see(".head .badge.good", "running")
	wantImage(t, options.Namespace, "shop:2")

	cluster.Put(t, options.Namespace, shop("shop:3-http-500"))
	p.see(".stages .badge", "rolled back")
	p.see(".stages li.bad", "Stage 1")
	p.see(".probe .badge", "failed")
	p.see(".plot", "latest 500")
	p.count(".outcomes .bad", 3)
	p.see(".side.stable", "shop-v2100%4 pods")
	p.see(".notice.bad", "rolled shop back to shop-v2")
	wantImage(t, options.Namespace, "shop:2")

	// The spec is still the bad one, until the user rolls that back too.
	p.press(".tabs a", "revisions")
	p.see(".line.removed", "image: shop:2")
	p.see(".line.added", "image: shop:3-http-500")
	p.press(".head button", "Roll back")
	p.see("dialog", "Roll back to shop-v2?")
	p.press("dialog button", "Roll back")
	p.see(".head .badge.good", "running")
	p.press(".tabs a", "objects")
	p.see(".cluster .objects", "Deploymentshop")
	if tabs := strings.Join(p.texts(".tabs a"), " "); tabs != "graph timeline objects revisions" {
		t.Errorf("a run with no release has the tabs %s", tabs)
	}
}
