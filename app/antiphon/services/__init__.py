"""Live state and long work for the interfaces, on QtCore only."""
