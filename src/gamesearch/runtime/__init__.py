"""What every searcher needs around its algorithm: limits, counters, and a path to run on.

A public searcher makes a `Job` (job.py), which picks Python or the compiler (paths.py) and runs the
algorithm's kernel with a `Counters` record (counters.py). executors.py and shipping.py send work
to other processes.
"""
