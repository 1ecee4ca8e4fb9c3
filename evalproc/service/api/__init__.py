"""The HTTP API: judge one answer, try the rules, and take a person's rating."""
