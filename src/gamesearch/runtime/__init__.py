"""What every searcher needs around its algorithm: options, limits, counts, and a path to run on."""
