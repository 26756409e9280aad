"""Hugging Face. Nothing here runs until the user asks for a search or a download."""
