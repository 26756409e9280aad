"""Model files: checking, fetching and converting them, with no Qt."""
