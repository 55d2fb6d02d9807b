- name: podsecuritycontext
  properties: {fsGroup: 5, seccompProfile: {type: Localhost, localhostProfile: p.json}}
  want:
    objects:
      Deployment/api:
        spec.template.spec.securityContext:
          runAsNonRoot: true
          fsGroup: 5
          seccompProfile: {type: Localhost, localhostProfile: p.json}

- name: pod traits reach a bare Pod
  component:
    type: k8s-objects
    properties: {objects: [{apiVersion: v1, kind: Pod, spec: {containers: [{name: api, image: nginx}]}}]}
    traits: [{type: container-image, properties: {image: b}}]
  want:
    objects: {Pod/api: {spec: {containers: [{name: api, image: b}], securityContext: {runAsNonRoot: true}}}}
