job: main.py
steps:
  - batch: [{user: ann, at: 1s}]
