# State and timers survive a restart. But Spark then runs no batch until data
# comes, so a timer that is due waits too.
name: after a restart a due timer waits for data
processor: session-timeout
time: processing
steps:
  - batch: [{key: u1, value: hello}]
  - restart: {}
  - clock: 30s
    expect:
      batches: 0
      timers: {u1: [10s]}
  - batch: [{key: u2, value: hi}]
    expect:
      output:
        - {key: u2, result: "received:hi"}
        - {key: u1, result: session-expired}
