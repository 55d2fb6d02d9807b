package main

import (
	"errors"
	"fmt"
	"net"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/install/installtest"
)

// installWebhooks installs Lateen's chart, and has the controller under test serve its webhooks.
func (b *bench) installWebhooks() error {
	if err := installtest.Install(b.ctx, b.box, install.Values{}); err != nil {
		return err
	}
	stored, err := b.client.Resource(services).Namespace(oam.SystemNamespace).Get(b.ctx, install.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	free, err := new(net.ListenConfig).Listen(b.ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	var service corev1.Service
	if err := errors.Join(free.Close(), runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, &service)); err != nil {
		return err
	}
	b.box.Forward(&service, int(service.Spec.Ports[0].Port), free.Addr().(*net.TCPAddr).Port)
	b.controller += fmt.Sprint(" --admission --webhook-bind-address=", free.Addr())
	return nil
}

// awaitWebhooks returns once an Application would be admitted.
func (b *bench) awaitWebhooks() error {
	probe := application("default", "probe", "components: []")
	return b.await("the webhooks to answer", func() bool {
		_, err := b.client.Resource(applications).Namespace("default").Create(b.ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return err == nil
	})
}
