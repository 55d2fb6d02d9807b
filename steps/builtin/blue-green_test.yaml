- name: hands its properties on
  properties: {approval: true, hold: 10m}
  replies: {release: {}}
  want:
    phase: succeeded
    calls: [{release: {approval: true, hold: 10m}}]

- name: a hold that is no duration
  properties: {hold: long}
  want: {error: 'hold: "long" is not a duration such as 30s or 5m'}
