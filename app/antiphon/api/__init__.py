"""The local HTTP API: other programs' requests, in the same batch as the tabs."""
