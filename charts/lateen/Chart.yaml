apiVersion: v2
name: lateen
description: Runs KubeVela's Applications and WorkflowRuns
type: application
version: 0.1.0
appVersion: 0.1.0
# The webhooks' match conditions need it.
kubeVersion: ">=1.30.0-0"
