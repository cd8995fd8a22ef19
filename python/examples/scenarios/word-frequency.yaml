name: word counts survive a restart
processor: python:rows:WordFrequency
schema:
  output: key string, word string, count long
steps:
  - batch: [{key: a, word: to}, {key: a, word: be}]
  - restart: {}
  - batch: [{key: a, word: to}]
    expect:
      output:
        - {key: a, word: to, count: 2}
      state: {frequencies: {a: {to: 2, be: 1}}}
