# A WorkflowRun that reads a setting, pauses, and then repeats two steps for each region.
#
#   lateen run examples/regions.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: rollout
data:
  regions: eu,us,ap
---
apiVersion: core.oam.dev/v1alpha1
kind: WorkflowRun
metadata:
  name: regions
spec:
  workflowSpec:
    steps:
      - name: plan
        type: read-object
        retry: {limit: 3, backoff: 1s}
        properties: {apiVersion: v1, kind: ConfigMap, name: rollout}
        outputs:
          - name: regions
            valueFrom: |
              import "strings"
              [for region in strings.Split(output.$returns.value.data.regions, ",") {name: region}]

      # Without a duration, this would wait for an approval.
      - name: notice
        type: suspend
        properties: {duration: 500ms, message: About to configure every region}

      - name: configure
        type: step-group
        mode: StepByStep
        forEach: {from: regions, key: [name], mode: DAG}
        subSteps:
          - name: write
            type: export2config
            inputs:
              - {from: each.item.name, parameterKey: configName}
            properties:
              data: {maintenance: "off"}
          - name: report
            type: print-message-in-status
            inputs:
              - {from: each.item.name, parameterKey: message}
