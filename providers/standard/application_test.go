package standard_test

import (
	"testing"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/providers/multicluster"
	"github.com/lateen-dev/lateen/steps/steptest"
)

func inShop(t *testing.T, pkg, operation, params, out string) *steptest.Run {
	t.Helper()
	run := steptest.Call(t, pkg, operation, params, out)
	*run.App = steptest.Application{
		Spec: v1beta1.ApplicationSpec{
			Components: []v1beta1.Component{{Name: "web", Type: "webservice", Inputs: []v1alpha1.Input{{From: "url"}}}, {Name: "db", Type: "worker"}},
			Policies:   []v1beta1.AppPolicy{{Name: "far", Type: "topology"}},
		},
		Unhealthy:  map[string]string{"web": "web is starting"},
		Topologies: map[string][]multicluster.Placement{"far": {{Cluster: "east", Namespace: "eu"}}},
		Remote:     []string{"east"},
	}
	return run
}

const web = `value: {name: "web", type: "webservice"}`

func TestApplyComponentHonoursWaitHealthy(t *testing.T) {
	inShop(t, "oam", "#ApplyComponent", web, "").Expect(engine.Waiting, "web is starting")

	run := inShop(t, "oam", "#ApplyComponent", web+`, waitHealthy: false, namespace: "dev", patch: workload: spec: paused: true`, "")
	run.Succeed("")
	target := run.App.Applied[0]
	paused, _ := target.Patch.LookupPath(cue.ParsePath("workload.spec.paused")).Bool()
	steptest.Equal(t, []any{target.Namespace, paused}, "[dev, true]")
}

func TestRenderComponentKeepsWorkloadAndOutputsApart(t *testing.T) {
	run := inShop(t, "oam", "#RenderComponent", web, "[call.$returns.output.kind, call.$returns.outputs.service.kind]")
	run.Succeed("out: [Deployment, Service]")
	steptest.Equal(t, run.App.Applied, "null")
}

func TestLoadingGivesEveryComponentWithoutItsInputs(t *testing.T) {
	inShop(t, "oam", "#LoadComponetsInOrder", "", "$returns.value").Succeed("out: [{name: web, type: webservice}, {name: db, type: worker}]")
	inShop(t, "oam", "#LoadComponets", `app: "shop"`, "$returns.value").Succeed("out: {web: {name: web, type: webservice}, db: {name: db, type: worker}}")
	inShop(t, "oam", "#LoadComponets", `app: "other"`, "").Expect(engine.Errored, `there is no Application "other"`)
	inShop(t, "oam", "#LoadPolicies", "", "$returns.value").Succeed("out: {far: {name: far, type: topology}}")
}

func TestApplyApplicationInParallelWaitsForNone(t *testing.T) {
	run := inShop(t, "oam", "#ApplyApplicationInParallel", "", "")
	run.Succeed("")
	steptest.Equal(t, len(run.App.Applied), "2")
}

func TestPlacementsAnswerToBothSpellings(t *testing.T) {
	for _, operation := range []string{"#GetPlacementsFromTopologyPolicies", "#GetPlacementsFromTmulticlusterologyPolicies"} {
		inShop(t, "multicluster", operation, `policies: ["far"]`, "$returns.placements").Succeed("out: [{cluster: east, namespace: eu}]")
	}
}

func TestListClustersAndDeploy(t *testing.T) {
	inShop(t, "multicluster", "#ListClusters", "", "$returns.outputs.clusters").Succeed("out: [east]")
	inShop(t, "multicluster", "#Deploy", "parallelism: 0, ignoreTerraformComponent: true", "").Expect(engine.Failed, "must be at least 1")

	run := inShop(t, "multicluster", "#Deploy", `parallelism: *3 | int, ignoreTerraformComponent: *false | bool
		inlinePolicies: [{name: "o", type: "override", properties: selector: ["web"]}]`, "")
	run.Succeed("")
	steptest.Equal(t, run.App.Deployed[0].InlinePolicies, "[{name: o, type: override, properties: {selector: [web]}}]")
}
