"""Antiphon against llama-server, on the work that tabs do. Run `python -m benchmarks.versus`."""
