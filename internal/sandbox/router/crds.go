package router

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	"sigs.k8s.io/yaml"
)

const gatewayModule = "sigs.k8s.io/gateway-api"

// InstallCRDs installs the Gateway API's own CRD for HTTPRoutes, and waits until it is served.
// The module does not embed it, so it is read from the module cache, which needs the go command.
func InstallCRDs(ctx context.Context, config *rest.Config) error {
	dir, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", gatewayModule).Output()
	if err != nil {
		return fmt.Errorf("find module %s: %w", gatewayModule, err)
	}
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "config/crd/standard", gatewayv1.GroupName+"_httproutes.yaml"))
	if err != nil {
		return err
	}
	crd := &unstructured.Unstructured{}
	if err := yaml.Unmarshal(text, crd); err != nil {
		return err
	}
	api, err := client.New(config, client.Options{})
	if err != nil {
		return err
	}
	if err := client.IgnoreAlreadyExists(api.Create(ctx, crd)); err != nil {
		return fmt.Errorf("install %s: %w", crd.GetName(), err)
	}
	return wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		routes := &unstructured.UnstructuredList{}
		routes.SetAPIVersion(gatewayv1.GroupVersion.String())
		routes.SetKind("HTTPRouteList")
		return api.List(ctx, routes) == nil, nil
	})
}
