# With `time: processing`, timers follow a clock that only the scenario moves.
name: an idle user expires after ten seconds
processor: session-timeout
params: {timeout: 10s}
time: processing
properties: [bounded-state] # when time runs on, nothing is left
steps:
  - batch:
      - {key: u1, value: hello}
    expect:
      output:
        - {key: u1, result: "received:hello"}
      timers: {u1: [10s]}
  - clock: 5s
    expect: {output: []}
  - clock: +6s
    expect:
      output:
        - {key: u1, result: session-expired}
      state: {lastSeen: {u1: null}}
