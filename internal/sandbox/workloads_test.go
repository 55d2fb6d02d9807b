package sandbox_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"

	"github.com/lateen-dev/lateen/internal/sandbox/node"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

func awaitPods(t *testing.T, client kubernetes.Interface, ns string, count int) (pods []corev1.Pod) {
	t.Helper()
	sandboxtest.Eventually(t, func() error {
		list, err := client.CoreV1().Pods(ns).List(t.Context(), metav1.ListOptions{})
		if err != nil {
			return err
		}
		if pods = list.Items; len(pods) != count {
			return fmt.Errorf("%d pods, want %d", len(pods), count)
		}
		return nil
	})
	return pods
}

func assertDistinctIPs(t *testing.T, client kubernetes.Interface, ns string, count int) {
	t.Helper()
	ips := sets.New[string]()
	for _, pod := range awaitPods(t, client, ns, count) {
		ips.Insert(pod.Status.PodIP)
	}
	if ips.Len() != count || ips.Has("") {
		t.Errorf("%d pods have the IPs %q", count, sets.List(ips))
	}
}

func TestDeploymentRollsOutAndIsCollected(t *testing.T) {
	client, ns := freshNamespace(t)
	deployments := client.AppsV1().Deployments(ns)
	create(t, deployments, webDeployment(3))
	await(t, deployments, "web", rolledOut)

	_, err := deployments.Patch(t.Context(), "web", types.JSONPatchType,
		[]byte(`[{"op":"replace","path":"/spec/template/spec/containers/0/image","value":"nginx:2"}]`), metav1.PatchOptions{})
	must(t, err)
	await(t, deployments, "web", rolledOut)
	assertDistinctIPs(t, client, ns, 3)

	must(t, deployments.Delete(t.Context(), "web", metav1.DeleteOptions{}))
	awaitPods(t, client, ns, 0)
}

func TestDaemonSetRunsOnTheNode(t *testing.T) {
	client, ns := freshNamespace(t)
	daemonSets := client.AppsV1().DaemonSets(ns)
	create(t, daemonSets, `{metadata: {name: web}, spec: {`+webTemplate+`}}`)
	await(t, daemonSets, "web", func(d *appsv1.DaemonSet) bool {
		return d.Status.DesiredNumberScheduled == 1 && d.Status.NumberAvailable == 1
	})
}

func TestStatefulSetClaims(t *testing.T) {
	client, ns := freshNamespace(t)
	statefulSets, claims, volumes := client.AppsV1().StatefulSets(ns), client.CoreV1().PersistentVolumeClaims(ns), client.CoreV1().PersistentVolumes()
	create(t, statefulSets, `{metadata: {name: db}, spec: {replicas: 2, `+webTemplate+`, volumeClaimTemplates: [
  {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}`)
	await(t, statefulSets, "db", func(s *appsv1.StatefulSet) bool { return s.Status.ReadyReplicas == 2 })

	_, err := claims.Patch(t.Context(), "data-db-0", types.MergePatchType, []byte(`{"spec":{"resources":{"requests":{"storage":"2Gi"}}}}`), metav1.PatchOptions{})
	must(t, err)
	claim := await(t, claims, "data-db-0", func(c *corev1.PersistentVolumeClaim) bool { return c.Status.Capacity.Storage().String() == "2Gi" })
	await(t, volumes, claim.Spec.VolumeName, func(v *corev1.PersistentVolume) bool { return v.Status.Phase == corev1.VolumeBound })

	// A claim in use outlives its deletion, until its pod goes.
	must(t, claims.Delete(t.Context(), claim.Name, metav1.DeleteOptions{}))
	await(t, claims, claim.Name, func(c *corev1.PersistentVolumeClaim) bool { return c.DeletionTimestamp != nil })
	must(t, statefulSets.Delete(t.Context(), "db", metav1.DeleteOptions{}))
	awaitGone(t, claims, claim.Name)
	awaitGone(t, volumes, claim.Spec.VolumeName)
	await(t, claims, "data-db-1", func(c *corev1.PersistentVolumeClaim) bool { return c.Status.Phase == corev1.ClaimBound })
}

func TestClaimBindsToTheVolumeItNames(t *testing.T) {
	client, ns := freshNamespace(t)
	claims, volumes := client.CoreV1().PersistentVolumeClaims(ns), client.CoreV1().PersistentVolumes()
	create(t, claims, `{metadata: {name: data}, spec: {volumeName: `+ns+`, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)
	create(t, volumes, `{metadata: {name: `+ns+`}, spec: {capacity: {storage: 5Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /data}}}`)
	await(t, claims, "data", func(c *corev1.PersistentVolumeClaim) bool { return c.Status.Capacity.Storage().String() == "5Gi" })

	must(t, claims.Delete(t.Context(), "data", metav1.DeleteOptions{}))
	await(t, volumes, ns, func(v *corev1.PersistentVolume) bool {
		return v.Status.Phase == corev1.VolumeReleased && v.DeletionTimestamp == nil
	})
}

func jobSpec(fields, restartPolicy, image string) string {
	return fmt.Sprintf(`{%s, template: {spec: {restartPolicy: %s, containers: [{name: main, image: %q}]}}}`, fields, restartPolicy, image)
}

func jobIs(kind batchv1.JobConditionType) func(*batchv1.Job) bool {
	return func(job *batchv1.Job) bool {
		return slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
			return c.Type == kind && c.Status == corev1.ConditionTrue
		})
	}
}

func TestJobs(t *testing.T) {
	client, ns := freshNamespace(t)
	jobs := client.BatchV1().Jobs(ns)
	create(t, jobs, `{metadata: {name: thrice}, spec: `+jobSpec("completions: 3", "OnFailure", "busybox")+`}`)
	create(t, jobs, `{metadata: {name: crashing}, spec: `+jobSpec("backoffLimit: 0", "Never", "busybox:crash")+`}`)
	create(t, jobs, `{metadata: {name: hanging}, spec: `+jobSpec("activeDeadlineSeconds: 1", "Never", "busybox:never-ready")+`}`)
	create(t, jobs, `{metadata: {name: fleeting}, spec: `+jobSpec("ttlSecondsAfterFinished: 0", "Never", "busybox")+`}`)

	if job := await(t, jobs, "thrice", jobIs(batchv1.JobComplete)); job.Status.Succeeded != 3 {
		t.Errorf("%d pods succeeded, want 3", job.Status.Succeeded)
	}
	await(t, jobs, "crashing", jobIs(batchv1.JobFailed))
	await(t, jobs, "hanging", jobIs(batchv1.JobFailed))
	awaitGone(t, jobs, "fleeting")
}

func TestCronJobCatchesUp(t *testing.T) {
	client, ns := freshNamespace(t)
	cronJobs := client.BatchV1().CronJobs(ns)
	create(t, cronJobs, `{metadata: {name: tick}, spec: {schedule: "* * * * *", jobTemplate: {spec: `+jobSpec("backoffLimit: 0", "Never", "busybox")+`}}}`)
	// A missed run starts at once, which spares the test a wait for the minute.
	missed := fmt.Appendf(nil, `{"status":{"lastScheduleTime":%q}}`, time.Now().Add(-2*time.Minute).Format(time.RFC3339))
	_, err := cronJobs.Patch(t.Context(), "tick", types.MergePatchType, missed, metav1.PatchOptions{}, "status")
	must(t, err)
	await(t, cronJobs, "tick", func(c *batchv1.CronJob) bool { return c.Status.LastSuccessfulTime != nil })
}

func TestServicesAndIngressesGetAddresses(t *testing.T) {
	client, ns := freshNamespace(t)
	services, ingresses := client.CoreV1().Services(ns), client.NetworkingV1().Ingresses(ns)
	create(t, client.AppsV1().Deployments(ns), webDeployment(1))
	create(t, services, `{metadata: {name: web}, spec: {type: LoadBalancer, selector: {app: web}, ports: [{port: 80}]}}`)
	create(t, ingresses, `{metadata: {name: web}, spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}`)

	await(t, services, "web", func(s *corev1.Service) bool {
		return len(s.Status.LoadBalancer.Ingress) == 1 && s.Status.LoadBalancer.Ingress[0].IP == node.Address
	})
	await(t, ingresses, "web", func(i *networkingv1.Ingress) bool {
		return len(i.Status.LoadBalancer.Ingress) == 1 && i.Status.LoadBalancer.Ingress[0].IP == node.Address
	})
	sandboxtest.Eventually(t, func() error {
		list, err := client.DiscoveryV1().EndpointSlices(ns).List(t.Context(), metav1.ListOptions{})
		if err != nil {
			return err
		}
		for _, slice := range list.Items {
			if len(slice.Endpoints) == 1 && *slice.Endpoints[0].Conditions.Ready {
				return nil
			}
		}
		return fmt.Errorf("no ready endpoint in %v", list.Items)
	})
}

func TestNamespaceDeletion(t *testing.T) {
	client, ns := freshNamespace(t)
	create(t, client.AppsV1().Deployments(ns), webDeployment(2))
	await(t, client.AppsV1().Deployments(ns), "web", rolledOut)

	must(t, client.CoreV1().Namespaces().Delete(t.Context(), ns, metav1.DeleteOptions{}))
	awaitGone(t, client.CoreV1().Namespaces(), ns)
	awaitGone(t, client.AppsV1().Deployments(ns), "web")
	awaitPods(t, client, ns, 0)
}

func TestNewKindsAreUsableAndCollected(t *testing.T) {
	client, ns := freshNamespace(t)
	gvr := schema.GroupVersionResource{Group: ns + ".example.com", Version: "v1", Resource: "widgets"}
	crds := apiextensions.NewForConfigOrDie(shared.Config()).ApiextensionsV1().CustomResourceDefinitions()
	crd := create(t, crds, fmt.Sprintf(
		`{metadata: {name: widgets.%s}, spec: {group: %[1]s, scope: Namespaced, names: {kind: Widget, plural: widgets},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`, gvr.Group))
	// The API server slows creates down while this condition is fresh.
	await(t, crds, crd.Name, func(crd *apiextensionsv1.CustomResourceDefinition) bool {
		established := apihelpers.FindCRDCondition(crd, apiextensionsv1.Established)
		return established != nil && established.Status == apiextensionsv1.ConditionTrue && established.LastTransitionTime.Before(&crd.CreationTimestamp)
	})

	widgets := dynamic.NewForConfigOrDie(shared.Config()).Resource(gvr).Namespace(ns)
	widget := &unstructured.Unstructured{}
	widget.SetGroupVersionKind(gvr.GroupVersion().WithKind("Widget"))
	widget.SetName("owner")
	var owner *unstructured.Unstructured
	sandboxtest.Eventually(t, func() (err error) {
		owner, err = widgets.Create(t.Context(), widget, metav1.CreateOptions{})
		return err
	})
	configMaps := client.CoreV1().ConfigMaps(ns)
	create(t, configMaps, fmt.Sprintf(`{metadata: {name: owned, ownerReferences: [{apiVersion: %s, kind: Widget, name: owner, uid: %s}]}}`,
		gvr.GroupVersion(), owner.GetUID()))

	// Only a collector that watches Widgets acts on a foreground deletion.
	must(t, widgets.Delete(t.Context(), "owner", metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationForeground)}))
	awaitGone(t, configMaps, "owned")
}
