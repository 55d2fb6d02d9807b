- name: service-account with privileges of both scopes
  properties:
    name: robot
    create: true
    privileges: [{verbs: [get], apiGroups: [''], resources: [pods]}, {scope: cluster, verbs: [get], nonResourceURLs: [/healthz]}]
  want:
    objects:
      Deployment/api: {spec.template.spec.serviceAccountName: robot}
      ServiceAccount/robot: {apiVersion: v1}
      Role/robot: {rules: [{verbs: [get], apiGroups: [''], resources: [pods]}]}
      RoleBinding/robot:
        subjects: [{kind: ServiceAccount, name: robot}]
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: robot}
      ClusterRole/default:robot: {rules: [{verbs: [get], nonResourceURLs: [/healthz]}]}
      ClusterRoleBinding/default:robot:
        subjects: [{kind: ServiceAccount, name: robot, namespace: default}]
        roleRef.name: default:robot
