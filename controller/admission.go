package controller

import (
	"cmp"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/lateen-dev/lateen/internal/admission"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/toolchain"
)

// Defaults for Admission.
const (
	DefaultWebhookAddress = ":9443"
	DefaultWebhookName    = "lateen"
	DefaultUser           = "lateen:unrecorded"
)

// Admission configures the webhooks.
type Admission struct {
	// Enabled serves the webhooks, and has each Application and WorkflowRun act as its authors.
	// Without it they all act as the controller.
	Enabled bool
	// Address is where to listen.
	Address string
	// Name is that of the webhook configurations and, in the system namespace, of their Service and Secret.
	Name string
	// DefaultUser and DefaultGroups stand in for an author who was not recorded.
	DefaultUser   string
	DefaultGroups []string
}

// addAdmission gives the webhooks a client and tools of their own, since they also serve on a
// replica that runs nothing.
func (c *core) addAdmission(mgr manager.Manager) error {
	client, clientErr := clusters.NewClient(mgr.GetConfig(), mgr.GetHTTPClient(), mgr.GetRESTMapper())
	tools, toolsErr := toolchain.NewWatched(c.Providers, c.runaways.watchdog)
	if err := errors.Join(clientErr, toolsErr); err != nil {
		return err
	}
	c.authority = identity.NewAuthority(identity.User{
		Name: cmp.Or(c.Admission.DefaultUser, DefaultUser), Groups: c.Admission.DefaultGroups,
	})
	server := admission.New(admission.Options{
		Address: cmp.Or(c.Admission.Address, DefaultWebhookAddress), Name: cmp.Or(c.Admission.Name, DefaultWebhookName),
		SystemNamespace: c.SystemNamespace, Client: client, Tools: tools, Authority: c.authority, Log: c.Logger,
	})
	c.hasKey, c.deliveries.Impersonating = server.HasKey(), true
	return errors.Join(mgr.AddReadyzCheck("admission", server.CheckReady), mgr.Add(server))
}
