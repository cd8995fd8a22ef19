# A processor is called once for each key in a batch, not once for each row. So
# the same rows give more output one by one, and must end in the same state.
name: row by row
processor: running-count
steps:
  - batch: [{key: ann}]
    expect: {output: [{key: ann, count: 1}]}
  - batch: [{key: ann}]
    expect: {output: [{key: ann, count: 2}]}
  - batch: [{key: ann}]
    expect:
      output: [{key: ann, count: 3}]
      state: {count: {ann: 3}}
---
name: batched
processor: running-count
# twsrun tries to break these claims by cutting and shuffling the batch.
properties: [batch-independent, order-independent]
steps:
  - batch: [{key: ann}, {key: ann}, {key: ann}]
    expect:
      output: [{key: ann, count: 3}]
      state: {count: {ann: 3}}
