- name: sets the quota
  context: {name: limits}
  properties: {pods: 3}
  want:
    objects:
      ResourceQuota/limits: {spec.hard.pods: "3"}
