package main

import (
	"errors"
	"fmt"
	"net"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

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
	kubeconfig, err := b.writePodKubeconfig()
	b.controller += fmt.Sprintf(" --admission --webhook-bind-address=%s --kubeconfig='%s'", free.Addr(), kubeconfig)
	return err
}

// writePodKubeconfig lets the controller be the chart's ServiceAccount, which alone the webhooks take for it.
func (b *bench) writePodKubeconfig() (file string, err error) {
	pod, err := installtest.ReadPod(b.ctx, b.box)
	if err != nil {
		return "", err
	}
	config, err := clientcmd.LoadFromFile(b.box.Kubeconfig())
	if err != nil {
		return "", err
	}
	for name := range config.AuthInfos {
		config.AuthInfos[name] = &clientcmdapi.AuthInfo{Token: pod.Config.BearerToken}
	}
	file = b.box.Kubeconfig() + ".pod"
	return file, clientcmd.WriteToFile(*config, file)
}

// awaitWebhooks returns once an Application would be admitted.
func (b *bench) awaitWebhooks() error {
	probe := application("default", "probe", "components: []")
	return b.await("the webhooks to answer", func() bool {
		_, err := b.client.Resource(applications).Namespace("default").Create(b.ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return err == nil
	})
}
