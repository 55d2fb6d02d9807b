package query

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/providers"
)

// maxLogBytes is the most of a log that one call reads.
const maxLogBytes = 1 << 20

// Logs reads the logs of pods, with the rights of a run's owner.
type Logs interface {
	// PodLogs returns a container's log. The options always set LimitBytes, and never Follow.
	PodLogs(ctx context.Context, cluster, namespace, pod string, options *corev1.PodLogOptions) ([]byte, error)
}

type eventArgs struct {
	Cluster string         `json:"cluster"`
	Value   map[string]any `json:"value"`
}

func (q query) events(ctx context.Context, call providers.Call, args eventArgs) (listOf[map[string]any], error) {
	subject := &unstructured.Unstructured{Object: args.Value}
	namespace := cmp.Or(subject.GetNamespace(), metav1.NamespaceDefault)
	all, err := q.in(call, args.Cluster).list(ctx, corev1.SchemeGroupVersion.WithKind("Event"), namespace, nil)
	var events []map[string]any
	for _, event := range all {
		matches := func(field, want string) bool {
			got, _, _ := unstructured.NestedString(event.Object, "involvedObject", field)
			return want == "" || got == want
		}
		if matches("name", subject.GetName()) && matches("kind", subject.GetKind()) && matches("uid", string(subject.GetUID())) {
			events = append(events, event.Object)
		}
	}
	return list(events), err
}

type logArgs struct {
	Cluster   string               `json:"cluster"`
	Namespace string               `json:"namespace"`
	Pod       string               `json:"pod"`
	Options   corev1.PodLogOptions `json:"options"`
}

type period struct {
	From metav1.Time `json:"fromDate"`
	To   metav1.Time `json:"toDate"`
}

type logResult struct {
	Outputs struct {
		Logs []byte  `json:"logs,omitzero"`
		Err  string  `json:"err,omitempty"`
		Info *period `json:"info,omitempty"`
	} `json:"outputs"`
}

func (q query) podLogs(ctx context.Context, call providers.Call, args logArgs) (result logResult, err error) {
	options := &args.Options
	if options.LimitBytes == nil || *options.LimitBytes > maxLogBytes {
		options.LimitBytes = new(int64(maxLogBytes))
	}
	pod, err := q.in(call, args.Cluster).get(ctx, corev1.SchemeGroupVersion.WithKind("Pod"), args.Namespace, args.Pod)
	var text []byte
	if err == nil {
		text, err = q.logs.PodLogs(ctx, args.Cluster, pod.GetNamespace(), args.Pod, options)
	}
	// A container that has not started is a bad request.
	if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) {
		result.Outputs.Err = err.Error()
		return result, nil
	}
	if err != nil {
		return result, err
	}
	covered := period{From: pod.GetCreationTimestamp(), To: metav1.NewTime(call.Step.Now())}
	if options.SinceTime != nil {
		covered.From = *options.SinceTime
	} else if options.SinceSeconds != nil {
		covered.From = metav1.NewTime(covered.To.Add(-time.Duration(*options.SinceSeconds) * time.Second))
	}
	result.Outputs.Logs, result.Outputs.Info = append([]byte{}, text...), &covered
	return result, nil
}
