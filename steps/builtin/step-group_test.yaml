- name: is run by the engine, and makes no call
  want: {phase: succeeded, calls: []}
