name: scores
processor: top-k
params: {k: 2, ttl: 1m}
time: processing
ordered: true
steps:
  - batch: [{key: a, score: 0.1}, {key: a, score: .inf}, {key: b, score: .nan}]
  - clock: 30s
  - batch: [{key: a, score: 1e21}]
  - clock: 1m
---
name: words
processor: word-frequency
params: {ttl: 1m}
time: processing
steps:
  - batch: [{key: a, word: x}, {key: a, word: y}]
  - clock: 30s
  - batch: [{key: a, word: x}]
  - clock: 1m
---
name: types
processor: dedupe
key: [n, day, raw, price, at]
schema:
  input: n long, day date, raw binary, price decimal(10,2), at timestamp, tags map<string,array<int>>, noise string
ignore: noise
steps:
  - batch: [{n: 9007199254740993, day: 2025-03-01, raw: aGk=, price: 1.50, at: 2025-03-01 09:00:00.123, tags: {b: [1], a: []}, noise: x}]
---
name: pipeline
pipeline:
  - {processor: dedupe, key: id, params: {withinWatermark: true}}
  - {processor: aggregate, name: sums, key: shop, params: {window: 1m, compute: {mean: avg(price)}}}
time: event
eventTime: at
watermarkDelay: 10s
steps:
  - batch: [{id: 1, shop: a, price: 2, at: 30s}, {id: 1, shop: a, price: 2, at: 30s}, {id: 2, shop: a, price: 5, at: 70s}]
  - batch: [{id: 3, shop: b, price: 1, at: 1s}]
  - watermark: +5s
---
name: "digested: many batches?"
processor: running-count
time: event
eventTime: at
watermarkDelay: 2s
golden: output
seed: {initial: [{key: k0, initial_count: 5}]}
steps:
  - replay:
      generate: {count: 3000, keys: 50, skew: 1.1, disorder: 5s, duplicates: 0.1, fields: {n: randInt(9)}}
      batchSize: 10
