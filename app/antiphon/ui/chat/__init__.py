"""What goes inside a tab."""
