"""The finders of personal data, one kind to a module."""
