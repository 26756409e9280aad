"""The Models screen: what is on this computer, what Hugging Face has, and downloads."""
