- name: securitycontext without properties
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers.0.securityContext:
          runAsNonRoot: true
          privileged: false
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: false
          capabilities: {}

- name: securitycontext that is privileged
  properties: {privileged: true, runAsUser: 7, dropCapabilities: [ALL]}
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers.0.securityContext:
          runAsNonRoot: true
          runAsUser: 7
          privileged: true
          allowPrivilegeEscalation: true
          readOnlyRootFilesystem: false
          capabilities: {drop: [ALL]}
