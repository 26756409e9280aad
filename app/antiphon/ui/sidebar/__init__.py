"""The list of saved chats, and searching them."""
