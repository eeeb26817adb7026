name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Fetch what the tests need # the runner has Chrome and its driver
        run: |
          sudo apt-get update -qq && sudo apt-get install -y -qq pgn-extract
          pip install chess && python .ci/fetch_data.py
      - run: bash .ci/run
