# A step may be meant to fail. Its batch is rolled back whole, and the scenario
# goes on.
name: a row without a key fails its batch
processor: running-count
steps:
  - batch: [{key: ann}]
  - batch: [{key: ann}, {key: null}]
    expect:
      error: the grouping key is null
      state: {count: {ann: 1}}
  - batch: [{key: ann}]
    expect:
      output: [{key: ann, count: 2}]
