name: scores
processor: top-k
params: {k: 2, ttl: 1m}
time: processing
seed: {checkpoint: scores.checkpoint}
steps:
  - {batch: [], expect: {state: {topK: {a: [.inf, 1e21]}}}}
  - {clock: 90s, expect: {stateRows: 0}}
---
name: words
processor: word-frequency
params: {ttl: 1m}
time: processing
seed: {checkpoint: words.checkpoint}
steps:
  - {batch: [{key: a, word: x}], expect: {output: [{key: a, word: x, count: 3}]}}
---
name: types
processor: dedupe
key: [n, day, raw, price, at]
schema:
  input: n long, day date, raw binary, price decimal(10,2), at timestamp
seed: {checkpoint: types.checkpoint}
steps:
  - batch: [{n: 9007199254740993, day: 2025-03-01, raw: aGk=, price: 1.5, at: 2025-03-01 09:00:00.123}]
    expect: {output: []}
---
name: pipeline
pipeline:
  - {processor: dedupe, key: id, params: {withinWatermark: true}}
  - {processor: aggregate, name: sums, key: shop, params: {window: 1m, compute: {mean: avg(price)}}}
time: event
eventTime: at
watermarkDelay: 10s
seed: {checkpoint: pipeline.checkpoint}
steps:
  - batch: [{id: 2, shop: a, price: 9, at: 70s}, {id: 4, shop: a, price: 6, at: 200s}]
    expect: {output: [{shop: a, start: 1m, end: 2m, mean: 5}]}
