package main

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/sandbox"
)

// threeClusters is Applications like those of burst, each placed in the hub and two members.
func (b *bench) threeClusters() scenario {
	const n, namespace = 50, "clusters"
	apps := many(n, func(i int) *unstructured.Unstructured {
		name := fmt.Sprint("app", i)
		return application(namespace, name, webservices(name, 3, "v1")+", policies: [{name: all, type: topology, properties: {clusters: [local, east, west]}}]")
	})
	all := []*bench{b}
	return scenario{units: n, before: func() error {
		for _, name := range []string{"east", "west"} {
			member, err := b.join(name)
			if err != nil {
				return err
			}
			all = append(all, member)
		}
		return inParallel(len(all), func(i int) error { return all[i].createNamespace(namespace) })
	}, work: func() error {
		return b.deploy(apps...)
	}, after: func() error {
		return inParallel(len(all), func(i int) error { return all[i].expectServing(3*n, namespace, "v1") })
	}}
}

// join starts a cluster with no controller, and registers it. It stops with the hub.
func (b *bench) join(name string) (member *bench, err error) {
	member = &bench{ctx: b.ctx}
	if member.box, err = sandbox.Start(b.ctx, sandbox.Options{Bare: true, OnRequest: b.count}); err != nil {
		return nil, err
	}
	b.members = append(b.members, member.box)
	if member.client, err = dynamic.NewForConfig(member.box.Config()); err != nil {
		return nil, err
	}
	if member.seen, err = observe(b.ctx, member.client); err != nil {
		return nil, err
	}
	secret, err := clusters.SecretOf(oam.SystemNamespace, name, member.box.Config(), nil)
	if err != nil {
		return nil, err
	}
	secret.APIVersion, secret.Kind = "v1", "Secret"
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(secret)
	if err != nil {
		return nil, err
	}
	return member, b.put(&unstructured.Unstructured{Object: fields})
}
