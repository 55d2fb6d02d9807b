- name: holds until it is resumed
  want: {phase: suspending, message: Suspended by field suspend, calls: []}

- name: does not hold for no time
  properties: {duration: 0s}
  want: {phase: succeeded, calls: []}

- name: refuses a bad duration
  properties: {duration: soon}
  want: {error: 'duration: "soon" is not a duration such as 30s or 5m'}

- name: can be resumed before its duration is over
  properties: {duration: 90s, message: Check the dashboards}
  attempts:
  - want: {phase: suspending, message: Check the dashboards}
  - {resume: true}
  want: {phase: succeeded, calls: []}
