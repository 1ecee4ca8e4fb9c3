"""From a Call to its Jobs: conditions, sampling and contexts. Compiled once, when the config is loaded."""
