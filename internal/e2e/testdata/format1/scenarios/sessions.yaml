processor: session-timeout
params: {timeout: 10s}
time: processing
seed:
  clock: 1s
  state: {lastSeen: {old: 0s}}
  timers: {old: [2s]}
steps:
  - batch: [{key: a, value: "line\nbreak <ü>"}]
    crash: true
  - set: {state: {lastSeen: {b: 1s}}, timers: {b: [1m]}}
  - batch: [{key: null}]
    expect: {error: "null"}
  - restart: {params: {timeout: -1s}}
    expect: {error: positive}
  - restart: {params: {timeout: 1h}}
  - batch: [{key: a, value: again}]
  - clock: +2h
