package definitions

import "github.com/lateen-dev/lateen/api/v1beta1"

const (
	insteadOfHelm      = "render the chart with `helm template` and use k8s-objects"
	insteadOfEnvs      = "use the topology and override policies with a deploy step"
	insteadOfConfig    = "keep the values in a Secret or ConfigMap, and use read-object or apply-object"
	insteadOfTerraform = "apply a Terraform component with apply-component or deploy"
)

// NotYet reports whether name is built into KubeVela and not into Lateen, and what to do instead
// if there is a way.
func NotYet(typ v1beta1.DefinitionType, name string) (instead string, unsupported bool) {
	switch {
	case typ == v1beta1.ComponentType && name == "helmchart":
		return insteadOfHelm, true
	case typ == v1beta1.PolicyType && (name == "env-binding" || name == "envbinding"):
		return insteadOfEnvs, true
	case typ != v1beta1.WorkflowStepType:
		return "", false
	}
	switch name {
	case "deploy2env", "deploy-cloud-resource", "share-cloud-resource":
		return insteadOfEnvs, true
	case "create-config", "delete-config", "list-config", "read-config":
		return insteadOfConfig, true
	case "apply-terraform-config", "apply-terraform-provider":
		return insteadOfTerraform, true
	case "chat-gpt":
		return "call the API with a request step", true
	case "addon-operation":
		return "", true
	}
	return "", false
}

// packageNotYet is NotYet for import paths.
func packageNotYet(path string) (instead string, unsupported bool) {
	switch path {
	case "vela/helm":
		return insteadOfHelm, true
	case "vela/config":
		return "keep the values in a Secret or ConfigMap, and use vela/kube", true
	case "vela/terraform":
		return insteadOfTerraform, true
	}
	return "", false
}
