name: Check the workbook

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "{{ python }}"
      - name: Install annlab
        run: python -m pip install --quiet {{ wheel }}
      - name: Check the answers
        run: annlab check {{ notebook }}
