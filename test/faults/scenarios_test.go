package faults_test

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/operate"
)

// scenario is what a user does to the Application "shop", and the state in which that must end.
type scenario struct {
	name string
	// given is the spec that is running beforehand, if any.
	given []string
	play  func(shop *owner)
	want  string
}

var (
	firstVersion = []string{components(configMap("keep", "1"), configMap("old", "1"))}
	nextVersion  = components(configMap("keep", "2"), configMap("new", "1"))
	told         = []string{components(configMap("keep", "1")), workflow(apply("keep"), tell)}
)

const (
	toldTwice = `
		Application shop running shop-v1 applied=1 services=1 keep=succeeded tell=succeeded
		ApplicationRevision shop-v1 succeeded
		ResourceTracker of shop [keep]
		ConfigMap keep 1 of shop
		ConfigMap workflow-shop-context {"ticket":"T-1"}
		Secret workflow-shop-context
		made: ConfigMap keep
		calls: 2`
)

var scenarios = []scenario{{
	name: "install",
	play: func(shop *owner) {
		shop.deliver(components(web, configMap("keep", "1")), workflow(apply("keep"), apply("web"), tell, note))
	},
	want: `
		Application shop running shop-v1 applied=3 services=2 keep=succeeded web=succeeded tell=succeeded note=succeeded
		ApplicationRevision shop-v1 succeeded
		ResourceTracker of shop [keep note web]
		Deployment web of shop
		ConfigMap keep 1 of shop
		ConfigMap note T-1 of shop
		ConfigMap workflow-shop-context {"ticket":"T-1"}
		Secret workflow-shop-context
		made: ConfigMap keep, ConfigMap note, Deployment web
		calls: 1`,
}, {
	name: "update", given: firstVersion,
	play: func(shop *owner) { shop.deliver(nextVersion) },
	want: `
		Application shop running shop-v2 applied=2 services=2 keep=succeeded new=succeeded
		ApplicationRevision shop-v1 succeeded
		ApplicationRevision shop-v2 succeeded
		ResourceTracker of shop [keep new]
		ConfigMap keep 2 of shop
		ConfigMap new 1 of shop
		ConfigMap workflow-shop-context {}
		made: ConfigMap keep, ConfigMap new, ConfigMap old
		calls: 0`,
}, {
	name: "failure", given: firstVersion,
	play: func(shop *owner) {
		shop.submit(nextVersion, workflow(apply("keep"), fail, apply("new"), cleanUp))
		shop.awaitPhase(v1alpha1.RunFailed)
	},
	want: `
		Application shop workflowFailed shop-v2 applied=1 services=1 keep=succeeded fail=failed new=skipped clean-up=succeeded
		ApplicationRevision shop-v1 succeeded
		ApplicationRevision shop-v2 failed
		ResourceTracker of shop [keep old]
		ResourceTracker of shop [keep]
		ConfigMap keep 2 of shop
		ConfigMap old 1 of shop
		ConfigMap workflow-shop-context {}
		Secret workflow-shop-context
		made: ConfigMap keep, ConfigMap old
		calls: 2`,
}, {
	name: "continueOnFailure", given: firstVersion,
	play: func(shop *owner) {
		shop.submit(nextVersion, continueOnFailure, workflow(apply("new"), fail, apply("keep")))
		shop.awaitPhase(v1alpha1.RunFailed)
	},
	// All that the run has not applied goes, even if the version has it.
	want: `
		Application shop workflowFailed shop-v2 applied=1 services=1 new=succeeded fail=failed keep=skipped
		ApplicationRevision shop-v1 succeeded
		ApplicationRevision shop-v2 failed
		ResourceTracker of shop [new]
		ConfigMap new 1 of shop
		ConfigMap workflow-shop-context {}
		Secret workflow-shop-context
		made: ConfigMap keep, ConfigMap new, ConfigMap old
		calls: 1`,
}, {
	name: "resume",
	play: func(shop *owner) {
		shop.submit(components(), workflow(tell, gate, note))
		shop.awaitGate()
		shop.command(operate.Resume(""))
	},
	want: `
		Application shop running shop-v1 applied=1 services=0 tell=succeeded gate=succeeded note=succeeded
		ApplicationRevision shop-v1 succeeded
		ResourceTracker of shop [note]
		ConfigMap note T-1 of shop
		ConfigMap workflow-shop-context {"ticket":"T-1"}
		Secret workflow-shop-context
		made: ConfigMap note
		calls: 1`,
}, {
	name: "terminate", given: firstVersion,
	play: func(shop *owner) {
		shop.submit(nextVersion, workflow(apply("keep"), gate, apply("new"), cleanUp))
		shop.awaitGate()
		shop.command(operate.Terminate)
	},
	want: `
		Application shop workflowTerminated shop-v2 applied=1 services=1 keep=succeeded gate=failed new=skipped clean-up=succeeded
		ApplicationRevision shop-v1 succeeded
		ApplicationRevision shop-v2 terminated
		ResourceTracker of shop [keep old]
		ResourceTracker of shop [keep]
		ConfigMap keep 2 of shop
		ConfigMap old 1 of shop
		ConfigMap workflow-shop-context {}
		Secret workflow-shop-context
		made: ConfigMap keep, ConfigMap old
		calls: 1`,
}, {
	name: "restart", given: told, want: toldTwice,
	play: func(shop *owner) { shop.restart() },
}, {
	name: "restart by annotation", given: told, want: toldTwice,
	play: func(shop *owner) { shop.annotate(oam.AnnotationRestartWorkflow, "true") },
}, {
	name: "revert", given: firstVersion,
	play: func(shop *owner) {
		shop.submit(nextVersion, workflow(apply("keep"), apply("new"), gate))
		shop.awaitGate()
		shop.submit(firstVersion...)
	},
	want: `
		Application shop running shop-v1 applied=2 services=2 keep=succeeded old=succeeded
		ApplicationRevision shop-v1 succeeded
		ApplicationRevision shop-v2 terminated
		ResourceTracker of shop [keep old]
		ConfigMap keep 1 of shop
		ConfigMap old 1 of shop
		ConfigMap workflow-shop-context {}
		made: ConfigMap keep, ConfigMap new, ConfigMap old
		calls: 0`,
}, {
	name: "Job that is removed when it ends",
	play: func(shop *owner) {
		shop.deliver(components(migration("migrate:1", 0)))
		shop.deliver(components(migration("migrate:1", 0), configMap("new", "1")))
	},
	want: `
		Application shop running shop-v2 applied=2 services=2 migrate=succeeded new=succeeded
		ApplicationRevision shop-v1 succeeded
		ApplicationRevision shop-v2 succeeded
		ResourceTracker of shop [migrate new]
		ConfigMap new 1 of shop
		ConfigMap workflow-shop-context {}
		made: ConfigMap new, Job migrate
		calls: 0`,
}, {
	name: "Job that changes", given: []string{components(migration("migrate:1", 3600))},
	play: func(shop *owner) { shop.deliver(components(migration("migrate:2", 3600))) },
	want: `
		Application shop running shop-v2 applied=1 services=1 migrate=succeeded
		ApplicationRevision shop-v1 succeeded
		ApplicationRevision shop-v2 succeeded
		ResourceTracker of shop [migrate]
		Job migrate migrate:2 ttl=3600 of shop
		ConfigMap workflow-shop-context {}
		made: Job migrate x2
		calls: 0`,
}, {
	name: "Secrets", given: []string{components(secret("keep", "1"), secret("old", "1"))},
	play: func(shop *owner) { shop.deliver(components(secret("keep", "2"))) },
	want: `
		Application shop running shop-v2 applied=1 services=1 keep=succeeded
		ApplicationRevision shop-v1 succeeded
		ApplicationRevision shop-v2 succeeded
		ResourceTracker of shop [keep]
		Secret keep 2 of shop
		Secret shop-tracked
		ConfigMap workflow-shop-context {}
		made: Secret keep, Secret old
		calls: 0`,
}, {
	name: "sharing", given: []string{components(configMap("common", "1")), sharing},
	play: func(shop *owner) {
		shop.application("heir").deliver(components(configMap("common", "1")), sharing)
		shop.delete(metav1.DeletePropagationBackground)
	},
	want: `
		Application heir running heir-v1 applied=1 services=1 common=succeeded
		ApplicationRevision heir-v1 succeeded
		ResourceTracker of heir [common]
		ConfigMap common 1 of heir +heir
		ConfigMap workflow-heir-context {}
		made: ConfigMap common
		calls: 0`,
}, {
	name: "deletion", given: []string{components(configMap("keep", "1"), secret("key", "1"), claim)},
	play: func(shop *owner) { shop.delete(metav1.DeletePropagationBackground) },
	want: `
		PersistentVolumeClaim data
		made: ConfigMap keep, PersistentVolumeClaim data, Secret key
		calls: 0`,
}, {
	name: "orphan deletion", given: []string{components(configMap("keep", "1"), secret("key", "1"))},
	play: func(shop *owner) { shop.delete(metav1.DeletePropagationOrphan) },
	want: `
		ConfigMap keep 1
		Secret key 1
		ConfigMap workflow-shop-context {}
		made: ConfigMap keep, Secret key
		calls: 0`,
}, {
	name: "WorkflowRun",
	play: func(shop *owner) {
		run := shop.workflowRun("chore")
		run.submit("workflowSpec: " + steps(tell, gate, note))
		run.awaitGate()
		run.command(operate.Resume(""))
	},
	want: `
		WorkflowRun chore succeeded tell=succeeded gate=succeeded note=succeeded
		ConfigMap note T-1
		ConfigMap workflow-chore-context {"ticket":"T-1"}
		Secret workflow-chore-context
		made: ConfigMap note
		calls: 1`,
}}
