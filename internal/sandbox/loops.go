package sandbox

import (
	"context"
	"errors"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"k8s.io/klog/v2/textlogger"

	"github.com/lateen-dev/lateen/internal/sandbox/controllers"
	"github.com/lateen-dev/lateen/internal/sandbox/network"
	"github.com/lateen-dev/lateen/internal/sandbox/node"
)

// controlLoops are Kubernetes' controllers and the simulated node, which share
// one set of informers.
type controlLoops struct {
	cancel    context.CancelFunc
	running   sync.WaitGroup
	informers informers.SharedInformerFactory
	network   *network.Network
}

// startControlLoops returns once pods can be created in the default namespace.
func startControlLoops(ctx context.Context, admin *rest.Config, log *logWriter, startDelay time.Duration) (*controlLoops, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	config := rest.CopyConfig(admin)
	config.ContentType = runtime.ContentTypeProtobuf
	config.UserAgent = "kube-controller-manager" // the field manager that a real cluster shows
	config.WarningHandler = rest.NoWarnings{}
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}

	logger := textlogger.NewLogger(textlogger.NewConfig(textlogger.Output(log)))
	life, cancel := context.WithCancel(klog.NewContext(context.Background(), logger))
	loops := &controlLoops{cancel: cancel, informers: informers.NewSharedInformerFactory(client, 0)}
	defer context.AfterFunc(ctx, cancel)()

	err = loops.start(life, config, client, startDelay)
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil {
		return nil, errors.Join(err, loops.stop())
	}
	return loops, nil
}

func (l *controlLoops) start(ctx context.Context, config *rest.Config, client kubernetes.Interface, startDelay time.Duration) error {
	if err := bootstrap(ctx, client); err != nil {
		return err
	}
	simulated, err := node.New(ctx, config, l.informers, node.Options{StartDelay: startDelay, Version: KubernetesVersion})
	if err != nil {
		return err
	}
	builtIn, err := controllers.New(ctx, config, l.informers)
	if err != nil {
		return err
	}
	if l.network, err = network.New(l.informers); err != nil {
		return err
	}
	l.informers.Start(ctx.Done())
	for _, run := range append(builtIn, simulated.Run) {
		l.running.Go(func() { run(ctx) })
	}
	if err := waitForRoles(ctx, client); err != nil {
		return err
	}
	return WaitForNamespace(ctx, client, corev1.NamespaceDefault)
}

func (l *controlLoops) stop() error {
	l.cancel()
	l.running.Wait()
	l.informers.Shutdown()
	return nil
}

// WaitForNamespace waits until a new namespace has the service account that
// its pods need.
func WaitForNamespace(ctx context.Context, client kubernetes.Interface, namespace string) error {
	return wait.PollUntilContextTimeout(ctx, startPoll, startTimeout, true, func(ctx context.Context) (bool, error) {
		_, err := client.CoreV1().ServiceAccounts(namespace).Get(ctx, "default", metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return false, nil
		}
		return err == nil, err
	})
}
