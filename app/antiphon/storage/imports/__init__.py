"""Reading chats that this app or another has saved."""
