"""The live view of the pools and of the batch."""
