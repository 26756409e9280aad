"""Tabs, and the grid that they are dragged into."""
