- name: goes to the last revision that succeeded by default
  properties: {components: [shop]}
  replies: {release: {}}
  want:
    calls: [{release: {components: [shop], to: lastSucceeded}}]
