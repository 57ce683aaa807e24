"""Random programs, run on the object route and in Python, which must agree.

For a long run: `python -m tests.support.fuzzing --programs 20000 --seed 1`.
"""
