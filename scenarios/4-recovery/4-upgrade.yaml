name: a restart with other params
processor: top-k
params: {k: 3}
steps:
  - batch: [{key: chess, score: 1}, {key: chess, score: 2}, {key: chess, score: 3}]
  - restart: {params: {k: 1}}
  - batch: [{key: chess, score: 0}]
    expect:
      output: [{key: chess, score: 3}]
---
name: a saved checkpoint
description: >
  Old state meets today's code, and the old code is not needed. The file was made by
  `twsrun state scenarios/1-state/5-word-counts.yaml -save seeds/word-counts.checkpoint`.
processor: word-frequency
seed: {checkpoint: word-counts.checkpoint}
steps:
  - batch: [{key: hamlet, word: be}]
    expect:
      output: [{key: hamlet, word: be, count: 2}]
