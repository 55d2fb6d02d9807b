- name: sets the message
  properties: {message: All done}
  want: {phase: succeeded, message: All done, calls: []}
