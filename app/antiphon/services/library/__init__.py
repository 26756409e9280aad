"""The model library, as the window sees it."""
