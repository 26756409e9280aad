"""Writing chats out as files."""
