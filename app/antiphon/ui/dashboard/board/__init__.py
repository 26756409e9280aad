"""The full dashboard, which takes the whole window."""
