"""The shapes that libraries give to messages and documents."""
