package render

import (
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/definitions"
)

const connectionSecretField = "writeConnectionSecretToRef"

// terraformConfiguration returns the workload of a component whose schematic is Terraform.
func terraformConfiguration(def *definitions.Definition, properties map[string]any, namespace string) map[string]any {
	spec := terraformDefaults(def)
	variables := map[string]any{}
	for name, value := range properties {
		switch name {
		case connectionSecretField, "providerRef", "customRegion", "forceDelete", "gitCredentialsSecretReference":
			spec[name] = value
		case "deleteResource", "backend", "gitRef", "inlineCredentials", "JobEnv", "terraformCredentialsSecretReference",
			"terraformRCConfigMapReference", "terraformCredentialsHelperConfigMapReference":
			// KubeVela leaves these among the variables too, and a change there reruns Terraform.
			spec[name], variables[name] = value, value
		default:
			variables[name] = value
		}
	}
	spec["variable"] = variables
	if secret, ok := spec[connectionSecretField].(map[string]any); ok {
		if given, _ := secret["namespace"].(string); given == "" {
			secret = maps.Clone(secret)
			secret["namespace"] = namespace
			spec[connectionSecretField] = secret
		}
	}
	configuration := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "terraform.core.oam.dev/v1beta2", "kind": "Configuration", "spec": spec,
	}}
	configuration.SetAnnotations(def.Object.GetAnnotations())
	return configuration.Object
}

// terraformDefaults returns the part of a Configuration's spec that the definition gives.
func terraformDefaults(def *definitions.Definition) map[string]any {
	schematic, spec := def.Terraform, map[string]any{}
	set := func(object map[string]any, name, value string) {
		if value != "" {
			object[name] = value
		}
	}
	refer := func(field, name, namespace string) {
		reference := map[string]any{"name": name}
		set(reference, "namespace", namespace)
		spec[field] = reference
	}
	if schematic.Type == "remote" {
		set(spec, "remote", schematic.Configuration)
		set(spec, "path", schematic.Path)
	} else {
		set(spec, "hcl", schematic.Configuration)
	}
	set(spec, "customRegion", schematic.CustomRegion)
	if schematic.DeleteResource != nil && !*schematic.DeleteResource {
		spec["deleteResource"] = false
	}
	if ref := schematic.ProviderRef; ref != nil {
		refer("providerRef", ref.Name, ref.Namespace)
	}
	if ref := schematic.WriteConnectionSecretToRef; ref != nil {
		refer(connectionSecretField, ref.Name, ref.Namespace)
	}
	if ref := schematic.GitCredentialsSecretReference; ref != nil {
		refer("gitCredentialsSecretReference", ref.Name, ref.Namespace)
	}
	return spec
}

// terraformHealth accepts only a state that is about the current spec and revision.
func terraformHealth(app *App, live *unstructured.Unstructured) verdict {
	// A field that is absent or of another type counts as empty.
	state, _, _ := unstructured.NestedString(live.Object, "status", "apply", "state")
	message, _, _ := unstructured.NestedString(live.Object, "status", "apply", "message")
	observed, _, _ := unstructured.NestedInt64(live.Object, "status", "observedGeneration")
	revision, labelled := live.GetLabels()[oam.LabelAppRevision]
	current := (observed == 0 || observed == live.GetGeneration()) && (!labelled || revision == app.Revision)
	return verdict{healthy: current && state == "Available", message: message}
}
