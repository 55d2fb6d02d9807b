package sandbox_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/internal/sandbox/node"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

type podCheck = func(*corev1.Pod) bool

func anyContainer(pod *corev1.Pod, matches func(corev1.ContainerStatus) bool) bool {
	return slices.ContainsFunc(slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses), matches)
}

func waiting(reason, message string) podCheck {
	return func(pod *corev1.Pod) bool {
		return !ready(pod) && anyContainer(pod, func(s corev1.ContainerStatus) bool {
			return s.State.Waiting != nil && s.State.Waiting.Reason == reason && strings.Contains(s.State.Waiting.Message, message)
		})
	}
}

func ended(phase corev1.PodPhase, exitCode int32) podCheck {
	return func(pod *corev1.Pod) bool {
		return pod.Status.Phase == phase && !ready(pod) &&
			!anyContainer(pod, func(s corev1.ContainerStatus) bool { return s.State.Running != nil }) &&
			anyContainer(pod, func(s corev1.ContainerStatus) bool {
				return s.State.Terminated != nil && s.State.Terminated.ExitCode == exitCode
			})
	}
}

func inPhase(phase corev1.PodPhase, check podCheck) podCheck {
	return func(pod *corev1.Pod) bool { return pod.Status.Phase == phase && check(pod) }
}

func unready(reason string) podCheck {
	return inPhase(corev1.PodRunning, func(pod *corev1.Pod) bool { return condition(pod, corev1.PodReady).Reason == reason })
}

func TestPodOutcomes(t *testing.T) {
	client, ns := freshNamespace(t)
	const sidecar = `initContainers: [{name: proxy, image: envoy, restartPolicy: Always}],`
	pullBackOff := inPhase(corev1.PodPending, waiting("ImagePullBackOff", `Back-off pulling image "app:`))
	cases := map[string]struct {
		fault, image, spec string
		want               podCheck
	}{
		"healthy":                   {image: "app:1", want: ready},
		"fault-word-outside-of-tag": {image: "crash.example.com:5000/crash-reporter", want: ready},
		"pull-error-by-annotation":  {fault: "image-pull-error", image: "app:1", want: pullBackOff},
		"pull-error-by-tag":         {image: "app:v2-image-pull-error", want: pullBackOff},
		"crash-by-annotation":       {fault: "crash", image: "app:1", want: inPhase(corev1.PodRunning, waiting("CrashLoopBackOff", "container=main"))},
		"never-ready":               {image: "app:never-ready", want: unready("ContainersNotReady")},
		"misspelt-fault":            {fault: "crush", image: "app:1", want: waiting("CreateContainerConfigError", `unknown fault "crush"`)},
		"readiness-gate":            {image: "app:1", spec: `readinessGates: [{conditionType: example.com/open}],`, want: unready("ReadinessGatesNotReady")},
		"finishes":                  {image: "app:1", spec: `restartPolicy: Never,`, want: ended(corev1.PodSucceeded, 0)},
		"fails":                     {image: "app:crash", spec: `restartPolicy: OnFailure,`, want: ended(corev1.PodFailed, 1)},
		"sidecar":                   {image: "app:1", spec: sidecar, want: ready},
		"sidecar-ends-with-pod":     {image: "app:1", spec: sidecar + `restartPolicy: Never,`, want: ended(corev1.PodSucceeded, 0)},
		"init-crash":                {image: "app:1", spec: `initContainers: [{name: setup, image: "app:crash"}],`, want: inPhase(corev1.PodPending, waiting("CrashLoopBackOff", "container=setup"))},
		"init-fails":                {image: "app:1", spec: `restartPolicy: Never, initContainers: [{name: setup, image: "app:crash"}],`, want: ended(corev1.PodFailed, 1)},
		"optional-config":           {image: "app:1", spec: `volumes: [{name: v, configMap: {name: absent, optional: true}}],`, want: ready},
	}
	pods := client.CoreV1().Pods(ns)
	for name, c := range cases {
		create(t, pods, fmt.Sprintf(`{metadata: {name: %s, annotations: {%s: %q}}, spec: {%s containers: [{name: main, image: %q}]}}`,
			name, node.FaultAnnotation, c.fault, c.spec, c.image))
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { await(t, pods, name, c.want) })
	}
}

func TestPodLife(t *testing.T) {
	client, ns := freshNamespace(t)
	pods := client.CoreV1().Pods(ns)
	patch := func(merge string) {
		_, err := pods.Patch(t.Context(), "web", types.MergePatchType, []byte(merge), metav1.PatchOptions{})
		must(t, err)
	}
	create(t, pods, `{metadata: {name: web, finalizers: [example.com/hold]},
  spec: {initContainers: [{name: setup, image: busybox}], containers: [{name: web, image: nginx}]}}`)
	pod := await(t, pods, "web", inPhase(corev1.PodRunning, ready))
	setup, web := pod.Status.InitContainerStatuses[0], pod.Status.ContainerStatuses[0]
	if pod.Spec.NodeName != node.Name || pod.Status.HostIP != node.Address || pod.Status.StartTime == nil ||
		setup.State.Terminated == nil || setup.State.Terminated.Reason != "Completed" || web.State.Running == nil || !*web.Started {
		t.Errorf("a running pod has the status %+v", pod.Status)
	}

	patch(`{"metadata":{"annotations":{"lateen.dev/simulate":"crash"}}}`)
	await(t, pods, "web", waiting("CrashLoopBackOff", ""))
	patch(`{"metadata":{"annotations":null}}`)
	recovered := await(t, pods, "web", ready)
	if restarts := recovered.Status.ContainerStatuses[0].RestartCount; restarts != 1 || recovered.Status.PodIP != pod.Status.PodIP {
		t.Errorf("after one crash: %d restarts and IP %s, want 1 and %s", restarts, recovered.Status.PodIP, pod.Status.PodIP)
	}

	must(t, pods.Delete(t.Context(), "web", metav1.DeleteOptions{GracePeriodSeconds: new(int64(3600))}))
	await(t, pods, "web", ended(corev1.PodFailed, 143))
	patch(`{"metadata":{"finalizers":null}}`)
	awaitGone(t, pods, "web")
}

func TestPodWaitsForWhatItRefersTo(t *testing.T) {
	client, ns := freshNamespace(t)
	core := client.CoreV1()
	pods := core.Pods(ns)
	create(t, pods, `{metadata: {name: web}, spec: {
  volumes: [{name: a, persistentVolumeClaim: {claimName: data}}, {name: b, secret: {secretName: tls}}],
  containers: [{name: web, image: nginx, env: [{name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode}}}]}]}}`)

	await(t, pods, "web", func(pod *corev1.Pod) bool {
		return strings.Contains(condition(pod, corev1.PodScheduled).Message, `persistentvolumeclaim "data" not found`)
	})
	create(t, core.PersistentVolumeClaims(ns), `{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)

	sandboxtest.Eventually(t, func() error {
		events, err := core.Events(ns).List(t.Context(), metav1.ListOptions{FieldSelector: "reason=FailedMount"})
		if err == nil && !slices.ContainsFunc(events.Items, func(e corev1.Event) bool { return strings.Contains(e.Message, `secret "tls" not found`) }) {
			err = fmt.Errorf("no Event names the Secret: %v", events.Items)
		}
		return err
	})
	await(t, pods, "web", waiting("ContainerCreating", ""))
	create(t, core.Secrets(ns), `{metadata: {name: tls}}`)

	await(t, pods, "web", waiting("CreateContainerConfigError", `configmap "settings" not found`))
	settings := create(t, core.ConfigMaps(ns), `{metadata: {name: settings}}`)
	await(t, pods, "web", waiting("CreateContainerConfigError", "couldn't find key mode"))
	settings.Data = map[string]string{"mode": "fast"}
	_, err := core.ConfigMaps(ns).Update(t.Context(), settings, metav1.UpdateOptions{})
	must(t, err)
	await(t, pods, "web", ready)
}
