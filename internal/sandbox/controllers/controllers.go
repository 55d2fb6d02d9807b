// Package controllers runs the parts of kube-controller-manager that a sandbox
// needs, without linking the rest.
package controllers

import (
	"context"
	"errors"
	"time"

	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/flowcontrol"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/controller/certificates/rootcacertpublisher"
	"k8s.io/kubernetes/pkg/controller/clusterroleaggregation"
	"k8s.io/kubernetes/pkg/controller/cronjob"
	"k8s.io/kubernetes/pkg/controller/daemon"
	"k8s.io/kubernetes/pkg/controller/deployment"
	"k8s.io/kubernetes/pkg/controller/endpointslice"
	"k8s.io/kubernetes/pkg/controller/job"
	"k8s.io/kubernetes/pkg/controller/replicaset"
	"k8s.io/kubernetes/pkg/controller/serviceaccount"
	"k8s.io/kubernetes/pkg/controller/statefulset"
	"k8s.io/kubernetes/pkg/controller/ttlafterfinished"
	"k8s.io/kubernetes/pkg/controller/volume/pvcprotection"
	"k8s.io/kubernetes/pkg/controller/volume/pvprotection"
)

// The defaults of kube-controller-manager.
const (
	workers           = 5
	endpointsPerSlice = 100
)

// Loop runs one controller until its context ends.
type Loop = func(context.Context)

// New builds the controllers. The caller starts the informers of factory, and
// then runs each loop with ctx.
func New(ctx context.Context, config *rest.Config, factory informers.SharedInformerFactory) ([]Loop, error) {
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	metadataClient, err := metadata.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	logger := klog.FromContext(ctx)
	core, apps, batch := factory.Core().V1(), factory.Apps().V1(), factory.Batch().V1()

	var set loopSet
	set.add(deployment.NewDeploymentController(ctx, apps.Deployments(), apps.ReplicaSets(), core.Pods(), client))
	set.add(replicaset.NewReplicaSetController(ctx, apps.ReplicaSets(), core.Pods(), client, replicaset.BurstReplicas), nil)
	set.add(statefulset.NewStatefulSetController(ctx, core.Pods(), apps.StatefulSets(), core.PersistentVolumeClaims(), apps.ControllerRevisions(), client), nil)
	set.add(daemon.NewDaemonSetsController(ctx, apps.DaemonSets(), apps.ControllerRevisions(), core.Pods(), core.Nodes(), client, flowcontrol.NewBackOff(time.Second, 15*time.Minute)))
	set.add(job.NewController(ctx, client, core.Pods(), batch.Jobs(), nil, nil))
	set.add(cronjob.NewControllerV2(ctx, batch.Jobs(), batch.CronJobs(), client))
	set.add(ttlafterfinished.New(ctx, batch.Jobs(), client), nil)
	set.add(endpointslice.NewController(ctx, core.Pods(), core.Services(), core.Nodes(), factory.Discovery().V1().EndpointSlices(), endpointsPerSlice, client, 0), nil)
	set.add(serviceaccount.NewServiceAccountsController(logger, core.ServiceAccounts(), core.Namespaces(), client, serviceaccount.DefaultServiceAccountsControllerOptions()))
	set.add(rootcacertpublisher.NewPublisher(core.ConfigMaps(), core.Namespaces(), client, config.CAData))
	set.add(pvcprotection.NewPVCProtectionController(logger, core.PersistentVolumeClaims(), core.Pods(), client))
	set.add(pvprotection.NewPVProtectionController(logger, core.PersistentVolumes(), client))
	set.add(clusterroleaggregation.NewClusterRoleAggregation(factory.Rbac().V1().ClusterRoles(), client.RbacV1()), nil)
	set.addLoop(newNamespaceDeleter(ctx, client, metadataClient, core.Namespaces().Informer()))
	set.addLoop(newGarbageCollector(ctx, client, metadataClient, factory))
	return set.loops, set.err
}

// loopSet collects what the controllers' constructors return.
type loopSet struct {
	loops []Loop
	err   error
}

func (s *loopSet) add(controller interface{ Run(context.Context, int) }, err error) {
	s.addLoop(func(ctx context.Context) { controller.Run(ctx, workers) }, err)
}

func (s *loopSet) addLoop(loop Loop, err error) {
	s.loops = append(s.loops, loop)
	s.err = errors.Join(s.err, err)
}
