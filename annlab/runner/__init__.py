"""Running a workbook outside Jupyter, for `annlab check` and for grading.

The notebook's code runs in a process of its own (`pupil`), a statement at a time. This process
keeps the time (`process`), asks to see the answers at work, and judges what it is sent (`sitting`).
"""
