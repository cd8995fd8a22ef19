# Deduplication can forget a key only if the key has the event time in it.
# Compare the state_rows of the two with `twsrun state NAME -progress`.
name: shrinks under the watermark
processor: dedupe
key: [id, ts]
time: event
eventTime: ts
watermarkDelay: 10s
properties: [bounded-state]
steps:
  - batch: [{id: a, ts: 1s}, {id: b, ts: 2s}, {id: a, ts: 1s}]
    expect:
      output: [{id: a, ts: 1s}, {id: b, ts: 2s}]
      stateRows: 2
  - batch: [{id: c, ts: 1m}]
    expect: {stateRows: 1}
---
name: grows for ever
description: Claim bounded-state here, and twsrun lists the leak.
processor: dedupe
key: id
time: event
eventTime: ts
watermarkDelay: 10s
steps:
  - batch: [{id: a, ts: 1s}, {id: b, ts: 2s}, {id: a, ts: 1s}]
    expect: {stateRows: 2}
  - batch: [{id: c, ts: 1m}]
    expect: {stateRows: 3}
