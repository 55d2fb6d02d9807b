package migrate

import (
	"context"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/shard"
)

// controllerLabels select the Deployments of KubeVela's two controllers, as their charts label them.
const (
	coreLabels     = "controller.oam.dev/name=vela-core"
	workflowLabels = "app.kubernetes.io/name=vela-workflow"
)

// checkControllers looks for KubeVela both ways, since it may run with no lock or outside the cluster.
func (c *checker) checkControllers(ctx context.Context) error {
	leases, err := list[coordinationv1.Lease](ctx, c.client, clusters.Query{Kind: coordinationv1.SchemeGroupVersion.WithKind("Lease")})
	if err != nil {
		return err
	}
	for _, lease := range leases {
		if holder := shard.Holder(lease, shard.DefaultName); holder != "" && !shard.IsLateen(holder) {
			c.add(KubeVela, "Lease "+lease.Namespace+"/"+lease.Name, "KubeVela still runs, or did until a moment ago: %s holds its lock", holder)
		}
	}
	for _, selector := range []string{coreLabels, workflowLabels} {
		deployments, err := list[appsv1.Deployment](ctx, c.client, clusters.Query{Kind: appsv1.SchemeGroupVersion.WithKind("Deployment"), Labels: selector})
		if err != nil {
			return err
		}
		for _, deployment := range deployments {
			if *deployment.Spec.Replicas > 0 || deployment.Status.Replicas > 0 {
				c.add(KubeVela, "Deployment "+deployment.Namespace+"/"+deployment.Name, "KubeVela still runs: scale this to 0")
			}
		}
	}
	return nil
}

// webhookConfiguration is what the mutating and the validating kind have in common.
type webhookConfiguration struct {
	metav1.ObjectMeta `json:"metadata"`
	Webhooks          []webhook `json:"webhooks"`
}

type webhook struct {
	Name string `json:"name"`
}

func (w webhook) isKubeVelas() bool {
	return strings.Contains(w.Name, "core.oam.dev") || strings.Contains(w.Name, "core.oam-dev")
}

func (c *checker) checkWebhooks(ctx context.Context) error {
	for _, kind := range []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"} {
		all, err := list[webhookConfiguration](ctx, c.client, clusters.Query{Kind: admissionv1.SchemeGroupVersion.WithKind(kind)})
		if err != nil {
			return err
		}
		for _, configuration := range all {
			if slices.ContainsFunc(configuration.Webhooks, webhook.isKubeVelas) {
				c.add(KubeVela, kind+" "+configuration.Name, "KubeVela's webhooks still stand, and refuse every write once it stops: delete this first")
			}
		}
	}
	return nil
}

// checkPolicies finds the policies that apply to Applications which do not name them.
func (c *checker) checkPolicies(ctx context.Context) error {
	all, err := list[v1beta1.PolicyDefinition](ctx, c.client, clusters.Query{Kind: v1beta1.GroupVersion.WithKind("PolicyDefinition")})
	for _, definition := range all {
		if definition.Spec.Global {
			c.add(Unsupported, "PolicyDefinition "+definition.Namespace+"/"+definition.Name, "a global policy is not applied")
		}
	}
	return err
}
