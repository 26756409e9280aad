"""The window: it draws state and forwards actions."""
