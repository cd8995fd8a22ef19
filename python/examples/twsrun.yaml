python: python3
