"""Markdown, highlighting and math, with no Qt."""
