package node

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"

	"github.com/lateen-dev/lateen/internal/sandbox/queue"
)

// simulateLoadBalancers gives LoadBalancer Services and Ingresses an address.
func simulateLoadBalancers(ctx context.Context, client kubernetes.Interface, factory informers.SharedInformerFactory) ([]func(context.Context), error) {
	services, servicesErr := queue.New(ctx, factory.Core().V1().Services().Informer(), func(ctx context.Context, service *corev1.Service) error {
		if service.Spec.Type != corev1.ServiceTypeLoadBalancer || len(service.Status.LoadBalancer.Ingress) > 0 {
			return nil
		}
		service = service.DeepCopy()
		service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: Address}}
		_, err := client.CoreV1().Services(service.Namespace).UpdateStatus(ctx, service, metav1.UpdateOptions{})
		return err
	})
	ingresses, ingressesErr := queue.New(ctx, factory.Networking().V1().Ingresses().Informer(), func(ctx context.Context, ingress *networkingv1.Ingress) error {
		if len(ingress.Status.LoadBalancer.Ingress) > 0 {
			return nil
		}
		ingress = ingress.DeepCopy()
		ingress.Status.LoadBalancer.Ingress = []networkingv1.IngressLoadBalancerIngress{{IP: Address}}
		_, err := client.NetworkingV1().Ingresses(ingress.Namespace).UpdateStatus(ctx, ingress, metav1.UpdateOptions{})
		return err
	})
	return []func(context.Context){services.Run, ingresses.Run}, errors.Join(servicesErr, ingressesErr)
}
