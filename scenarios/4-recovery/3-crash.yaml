# A crash after the sink has the output, but before the commit, runs the batch
# again. State is right either way. Whether the result is depends on the sink.
name: an appending sink gets duplicates
processor: running-count
outputMode: update
steps:
  - batch: [{key: ann}]
    crash: true
    expect:
      state: {count: {ann: 1}}
      sink:
        - {key: ann, count: 1}
        - {key: ann, count: 1}
---
name: a keyed sink gets none
processor: running-count
outputMode: update
sink: {key: [key]}
steps:
  - batch: [{key: ann}]
    crash: true
    expect:
      sink:
        - {key: ann, count: 1}
