- name: topologyspreadconstraints
  properties: {constraints: [{maxSkew: 1, topologyKey: zone, minDomains: 2, labelSelector: {matchLabels: {a: b}}}]}
  want:
    objects:
      Deployment/api:
        spec.template.spec.topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, minDomains: 2, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: b}}}
