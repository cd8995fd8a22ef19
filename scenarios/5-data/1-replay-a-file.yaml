# Recorded rows, from seeds/visits.csv. Their arrival times drive the clock, in
# batches of ten seconds.
name: recorded visits become sessions
processor: session-timeout
params: {timeout: 30s}
time: processing
steps:
  - replay: {file: visits.csv, arrival: arrived, every: 10s}
    expect:
      assert:
        - count(output, .result == "session-expired") == 2
        - keys("lastSeen") == ["bob", "eve"]
