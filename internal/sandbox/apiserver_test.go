package sandbox_test

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/node"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

func tokenFor(t *testing.T, client kubernetes.Interface, namespace, account string) string {
	t.Helper()
	request, err := client.CoreV1().ServiceAccounts(namespace).CreateToken(t.Context(), account, &authenticationv1.TokenRequest{}, metav1.CreateOptions{})
	must(t, err)
	return request.Status.Token
}

func clientWithToken(t *testing.T, admin *rest.Config, token string) kubernetes.Interface {
	t.Helper()
	config := rest.AnonymousClientConfig(admin)
	config.BearerToken = token
	return clientFor(t, config)
}

func TestVersionIsTheLinkedRelease(t *testing.T) {
	t.Parallel()
	info, err := clientFor(t, shared.Config()).Discovery().ServerVersion()
	must(t, err)
	if info.GitVersion != sandbox.KubernetesVersion || !strings.HasPrefix(info.GitVersion, "v"+info.Major+"."+info.Minor+".") {
		t.Errorf("the server reports %#v", info)
	}
	goMod, err := os.ReadFile("../../go.mod")
	must(t, err)
	if !strings.Contains(strings.Join(strings.Fields(string(goMod)), " "), " k8s.io/kubernetes "+sandbox.KubernetesVersion+" ") {
		t.Errorf("go.mod does not require k8s.io/kubernetes %s", sandbox.KubernetesVersion)
	}
}

func TestOnlyTheOwnerGetsIn(t *testing.T) {
	t.Parallel()
	if host := shared.Config().Host; !strings.HasPrefix(host, "https://127.0.0.1:") {
		t.Errorf("the server listens on %s", host)
	}
	info, err := os.Stat(shared.Kubeconfig())
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the kubeconfig has mode %s", info.Mode())
	}
	if _, err := clientWithToken(t, shared.Config(), "").Discovery().ServerVersion(); !apierrors.IsUnauthorized(err) {
		t.Errorf("a request without credentials gave %v, want Unauthorized", err)
	}
}

func TestRBACAppliesToTokensAndImpersonation(t *testing.T) {
	admin, ns := freshNamespace(t)
	impersonating := shared.Config()
	impersonating.Impersonate.UserName = "alice"

	for kind, user := range map[string]struct {
		name   string
		client kubernetes.Interface
	}{
		"User":           {"alice", clientFor(t, impersonating)},
		"ServiceAccount": {"default", clientWithToken(t, shared.Config(), tokenFor(t, admin, ns, "default"))},
	} {
		listPods := func() error {
			_, err := user.client.CoreV1().Pods(ns).List(t.Context(), metav1.ListOptions{})
			return err
		}
		if err := listPods(); !apierrors.IsForbidden(err) {
			t.Errorf("%s with no role: got %v, want Forbidden", kind, err)
		}
		create(t, admin.RbacV1().RoleBindings(ns), fmt.Sprintf(
			`{metadata: {name: %s}, roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: %s, name: %[1]s}]}`, user.name, kind))
		sandboxtest.Eventually(t, listPods)
		if _, err := user.client.CoreV1().Secrets(ns).List(t.Context(), metav1.ListOptions{}); !apierrors.IsForbidden(err) {
			t.Errorf("%s with the role view listing Secrets: got %v, want Forbidden", kind, err)
		}
	}
}

func TestOpenAPIIsServed(t *testing.T) {
	t.Parallel()
	api := clientFor(t, shared.Config()).Discovery().RESTClient()
	for _, path := range []string{"/openapi/v2", "/openapi/v3/apis/apps/v1"} {
		if spec, err := api.Get().AbsPath(path).DoRaw(t.Context()); err != nil || !strings.Contains(string(spec), "io.k8s.api.apps.v1.Deployment") {
			t.Errorf("%s does not describe Deployments: %v", path, err)
		}
	}
}

func TestRequestsForAContainerSayThatItIsSimulated(t *testing.T) {
	client, ns := freshNamespace(t)
	pods := client.CoreV1().Pods(ns)
	create(t, pods, `{metadata: {name: web}, spec: {priorityClassName: system-node-critical, containers: [{name: web, image: nginx}]}}`)
	await(t, pods, "web", ready)

	http1 := shared.Config() // HTTP/2 has no upgrades
	http1.NextProtos = []string{"http/1.1"}
	for name, request := range map[string]*rest.Request{
		"log": pods.GetLogs("web", &corev1.PodLogOptions{}),
		"exec": clientFor(t, http1).CoreV1().RESTClient().Post().Namespace(ns).Resource("pods").Name("web").SubResource("exec").
			Param("command", "true").Param("stdout", "true").SetHeader("Connection", "Upgrade").SetHeader("Upgrade", "SPDY/3.1"),
	} {
		if body, err := request.DoRaw(t.Context()); !strings.Contains(string(body), node.ErrSimulated.Error()) {
			t.Errorf("%s gave %q, %v", name, body, err)
		}
	}
}

func TestServicesAreNeverDialled(t *testing.T) {
	client, ns := freshNamespace(t)
	// The Service leads to the test's own server, so even a failure stays on this machine.
	backend := httptest.NewServer(http.NotFoundHandler())
	defer backend.Close()
	create(t, client.CoreV1().Services(ns), `{metadata: {name: hook}, spec: {type: ExternalName, externalName: 127.0.0.1}}`)
	create(t, client.AdmissionregistrationV1().ValidatingWebhookConfigurations(), fmt.Sprintf(`{metadata: {name: %s}, webhooks: [{
  name: hook.example.com, sideEffects: None, admissionReviewVersions: [v1],
  clientConfig: {service: {namespace: %[1]s, name: hook, port: %d}},
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}},
  rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [secrets]}]}]}`, ns, backend.Listener.Addr().(*net.TCPAddr).Port))

	sandboxtest.Eventually(t, func() error {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{GenerateName: "secret-"}}
		if _, err := client.CoreV1().Secrets(ns).Create(t.Context(), secret, metav1.CreateOptions{}); err == nil || !strings.Contains(err.Error(), node.ErrSimulated.Error()) {
			return errors.Join(errors.New("the webhook call was not refused"), err)
		}
		return nil
	})
}
