name: a session ends ten seconds after its last row
processor: python:rows:SessionTimeout
schema:
  output: key string, result string
time: processing
steps:
  - batch: [{key: u1, value: hello}]
  - clock: 4s
  - batch: [{key: u1, value: again}]
    expect:
      timers: {u1: [14s]}
      state: {lastSeen: {u1: 4s}}
  - clock: 14s
    expect:
      output:
        - {key: u1, result: session-expired}
      stateRows: 0
