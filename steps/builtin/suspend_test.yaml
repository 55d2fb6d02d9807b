- name: holds until it is resumed
  want: {phase: suspending, message: Suspended by field suspend, calls: []}

- name: does not hold for no time
  properties: {duration: 0s}
  want: {phase: succeeded, calls: []}

- name: fails on a bad duration
  properties: {duration: soon}
  want: {phase: failed, message: 'suspend: duration: time: invalid duration "soon"', calls: []}

- name: can be resumed before its duration is over
  properties: {duration: 90s, message: Check the dashboards}
  attempts:
  - want: {phase: suspending, message: Check the dashboards}
  - {resume: true}
  want: {phase: succeeded, calls: []}
