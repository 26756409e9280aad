"""The transcript: a branch of a chat, drawn for reading."""
