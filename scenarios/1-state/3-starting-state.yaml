# There are two ways to start with something in state.
name: initial rows
description: They go through HandleInitialState, which Spark calls in the first batch and no earlier.
processor: running-count
seed:
  initial:
    - {key: ann, initial_count: 10}
steps:
  - clock: 1s
    expect:
      state: {count: {ann: null}}
  - batch: [{key: ann}]
    expect:
      output: [{key: ann, count: 11}]
---
name: seeded state
description: It is written straight into the store, and no code of the processor sees it arrive.
processor: running-count
seed:
  state: {count: {ann: 10}}
steps:
  - clock: 1s
    expect:
      state: {count: {ann: 10}}
  - batch: [{key: ann}]
    expect:
      output: [{key: ann, count: 11}]
