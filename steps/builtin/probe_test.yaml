- name: passes after three samples in a row
  properties: {kube: {apiVersion: v1, kind: ConfigMap, name: flags, expect: 'object.data.beta == "on"'}}
  objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: flags, namespace: default}, data: {beta: 'on'}}]
  outputs: {verdict: check.$returns.verdict}
  want: {phase: succeeded, outputs: {verdict: passed}}

- name: says what it saw when it fails
  properties: {kube: {apiVersion: v1, kind: ConfigMap, name: flags, expect: 'object.data.beta == "on"'}}
  objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: flags, namespace: default}, data: {beta: 'off'}}]
  want:
    phase: failed
    message: 'probe failed 3 of its last 3 samples: ConfigMap flags: `object.data.beta == "on"` does not hold: object.data.beta is "off"'

- name: never passes on no data
  properties: {kube: {apiVersion: v1, kind: ConfigMap, name: flags, condition: Ready}, deadline: 30s}
  outputs: {verdict: check.$returns.verdict}
  want: {phase: failed, outputs: {verdict: inconclusive}}
