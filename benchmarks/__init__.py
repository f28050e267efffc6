"""Times drawd beside the peers that are installed. Run it as `python -m benchmarks`."""
