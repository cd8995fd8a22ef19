# Start here. A scenario names a processor and lists what happens to it. Each
# `batch` is one micro-batch, and the `expect` under it is checked after it.
name: counts carry over from batch to batch
processor: running-count
steps:
  - batch:
      - {key: ann}
      - {key: bob}
      - {key: ann}
    expect:
      output: # exactly these rows, in any order
        - {key: ann, count: 2}
        - {key: bob, count: 1}
  - batch:
      - {key: ann}
    expect:
      output:
        - {key: ann, count: 3}
      state: # variable, then key; null says that there is nothing
        count: {ann: 3, bob: 1, eve: null}
