package sandbox_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"syscall"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	health "google.golang.org/grpc/health/grpc_health_v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/internal/sandbox/network"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

const webService = `{metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}}`

func webPod(name, image string) string {
	return fmt.Sprintf(`{metadata: {name: %s, labels: {app: web}}, spec: {containers: [
  {name: proxy, image: "envoy:1"}, {name: web, image: %q, ports: [{containerPort: 8080}]}]}}`, name, image)
}

// get asks over a new connection.
func get(address string) (answer network.Answer, err error) {
	client := http.Client{Transport: &http.Transport{DialContext: shared.Network().Dial, DisableKeepAlives: true}}
	response, err := client.Get("http://" + address + "/any/path")
	if err != nil {
		return answer, err
	}
	if err = errors.Join(json.NewDecoder(response.Body).Decode(&answer), response.Body.Close()); err == nil && answer.Status != response.StatusCode {
		err = fmt.Errorf("the body says %d, and the status is %d", answer.Status, response.StatusCode)
	}
	return answer, err
}

// awaitAnswers waits until one request for each wanted answer gets exactly those.
func awaitAnswers(t *testing.T, address string, want map[string]string) {
	t.Helper()
	sandboxtest.Eventually(t, func() error {
		got := map[string]string{}
		for range 2 * len(want) {
			answer, err := get(address)
			if err != nil {
				return err
			}
			got[answer.Pod] = fmt.Sprint(answer.Status, " ", answer.Image)
		}
		if !maps.Equal(got, want) {
			return fmt.Errorf("got %v, want %v", got, want)
		}
		return nil
	})
}

func awaitRefusal(t *testing.T, address string, want error) {
	t.Helper()
	sandboxtest.Eventually(t, func() error {
		if _, err := get(address); !errors.Is(err, want) || !errors.Is(err, syscall.ECONNREFUSED) {
			return fmt.Errorf("got %w, want %w", err, want)
		}
		return nil
	})
}

func TestAServiceLeadsToItsReadyPodsInTurn(t *testing.T) {
	client, namespace := freshNamespace(t)
	ip := create(t, client.CoreV1().Services(namespace), webService).Spec.ClusterIP
	awaitRefusal(t, ip+":80", network.ErrNoEndpoint)
	for name, image := range map[string]string{"good": "web:1", "bad": "web:2-http-500", "unready": "web:never-ready", "down": "web:crash"} {
		create(t, client.CoreV1().Pods(namespace), webPod(name, image))
	}
	for _, host := range []string{ip, "web." + namespace + ".svc", "web." + namespace + ".svc.cluster.local."} {
		awaitAnswers(t, host+":80", map[string]string{"good": "200 web:1", "bad": "500 web:2-http-500"})
	}
	awaitRefusal(t, ip+":8080", network.ErrNoService)
	if _, err := get("other." + namespace + ".svc:80"); !errors.As(err, new(*net.DNSError)) {
		t.Errorf("a Service that does not exist gives %v", err)
	}
}

func TestAHeadlessServiceResolvesToItsPods(t *testing.T) {
	client, namespace := freshNamespace(t)
	create(t, client.CoreV1().Services(namespace), `{metadata: {name: web}, spec: {clusterIP: None, selector: {app: web}}}`)
	create(t, client.CoreV1().Pods(namespace), webPod("only", "web:1"))
	awaitAnswers(t, "web."+namespace+".svc:8080", map[string]string{"only": "200 web:1"})
	awaitAnswers(t, "web."+namespace+".svc:9901", map[string]string{"only": "200 envoy:1"})
}

func TestAnAnnotationMakesAReadyPodUnwell(t *testing.T) {
	client, namespace := freshNamespace(t)
	address := create(t, client.CoreV1().Services(namespace), webService).Spec.ClusterIP + ":80"
	pods := client.CoreV1().Pods(namespace)
	create(t, pods, webPod("only", "web:1"))
	rpc, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
			return shared.Network().Dial(ctx, "tcp", address)
		}))
	must(t, err)
	defer func() { must(t, rpc.Close()) }()

	for _, stage := range []struct{ fault, http, grpc string }{{"", "200", "SERVING"}, {"http-500", "500", "NOT_SERVING"}, {"", "200", "SERVING"}} {
		_, err := pods.Patch(t.Context(), "only", types.MergePatchType, fmt.Appendf(nil, `{"metadata": {"annotations": {"lateen.dev/simulate": %q}}}`, stage.fault), metav1.PatchOptions{})
		must(t, err)
		awaitAnswers(t, address, map[string]string{"only": stage.http + " web:1"})
		answer, err := health.NewHealthClient(rpc).Check(t.Context(), &health.HealthCheckRequest{Service: "any"})
		if err != nil || answer.GetStatus().String() != stage.grpc {
			t.Errorf("with fault %q, gRPC gives %v, %v", stage.fault, answer, err)
		}
	}
}

func TestADeletedPodAnswersForItsGracePeriod(t *testing.T) {
	client, namespace := freshNamespace(t)
	pods := client.CoreV1().Pods(namespace)
	addresses := map[string]string{}
	for i, name := range []string{"graceful", "abrupt"} {
		create(t, pods, fmt.Sprintf(`{metadata: {name: %s}, spec: {terminationGracePeriodSeconds: %d, containers: [{name: web, image: web}]}}`, name, 600*(1-i)))
		addresses[name] = await(t, pods, name, ready).Status.PodIP + ":80"
		must(t, pods.Delete(t.Context(), name, metav1.DeleteOptions{}))
		awaitGone(t, pods, name)
	}
	awaitRefusal(t, addresses["abrupt"], network.ErrNoPod)
	awaitAnswers(t, addresses["graceful"], map[string]string{"graceful": "200 web"})
}

func TestAnAddressOutsideTheClusterIsReachedAsUsual(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"status": 200, "pod": "none"}`)
	}))
	defer server.Close()
	if answer, err := get(server.Listener.Addr().String()); err != nil || answer.Pod != "none" {
		t.Errorf("got %+v, %v", answer, err)
	}
}
