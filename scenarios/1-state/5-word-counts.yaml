# Map state. To see batch 1 beside batch 0, run:
#   twsrun state scenarios/1-state/5-word-counts.yaml -batch 1 -diff 0
name: each word has its own count
processor: word-frequency
steps:
  - batch:
      - {key: hamlet, word: to}
      - {key: hamlet, word: be}
    expect:
      state: {frequencies: {hamlet: {to: 1, be: 1}}}
  - batch:
      - {key: hamlet, word: or}
      - {key: hamlet, word: not}
      - {key: hamlet, word: to}
    expect:
      contains: # some of the rows, by some of their fields
        - {word: to, count: 2}
      stateRows: 4
      assert:
        - len(output) == len(input)
