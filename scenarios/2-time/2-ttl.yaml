# A TTL counts from each write, and for each map entry by itself.
name: a word is forgotten a minute after it was last seen
processor: word-frequency
params: {ttl: 1m}
time: processing
steps:
  - batch: [{key: chat, word: hi}, {key: chat, word: bye}]
  - clock: 40s
  - batch: [{key: chat, word: hi}]
  - clock: 1m # at exactly its expiry, an entry is gone
    expect:
      state: {frequencies: {chat: {hi: 2}}}
  - batch: [{key: chat, word: bye}]
    expect:
      output: [{key: chat, word: bye, count: 1}]
