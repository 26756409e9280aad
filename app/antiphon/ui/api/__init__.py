"""The local API's switch, address, key and recent requests."""
