"""What users keep: chats, settings and their files, with no Qt."""
