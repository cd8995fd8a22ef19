name: a count starts from initial state and ends with its TTL
processor: python:rows:RunningCount
params: {ttl_ms: 60000}
schema:
  output: key string, count long
time: processing
seed:
  initial:
    - {key: a, initial_count: 10}
steps:
  - batch: [{key: a}, {key: a}, {key: b}]
    expect:
      output:
        - {key: a, count: 12}
        - {key: b, count: 1}
  - clock: 30s
  - batch: [{key: b}]
  - clock: 60s
    expect:
      state: {count: {a: null, b: 2}}
