"""The projector of a vision checkpoint."""
