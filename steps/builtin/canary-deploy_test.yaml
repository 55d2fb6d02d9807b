- name: a weight is one stage, which stays open
  properties: {weight: 20, rolloutType: canary}
  replies: {release: {}}
  want:
    calls: [{release: {keepStable: true, promote: false, settle: 5s, stages: [{weight: 20}]}}]

- name: a weight of 100 promotes
  properties: {weight: 100}
  replies: {promotion: {}}
  want:
    calls: [{promotion: {}}]

- name: a weight above 100
  properties: {weight: 120}
  want: {error: 'stages[0].weight: 120 is not between 0 and 100'}
