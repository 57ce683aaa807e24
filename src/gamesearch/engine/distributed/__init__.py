"""`solve` on an executor: `coordinator.py` splits the tree, and `worker.py` searches its parts."""
