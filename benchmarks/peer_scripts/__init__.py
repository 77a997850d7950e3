"""One script for each contestant in `benchmarks.peers`. The peers' run in their own environments."""
