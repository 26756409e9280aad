"""The chats that are open, and everything that changes them."""
