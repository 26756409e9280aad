"""Finding words in titles and messages."""
