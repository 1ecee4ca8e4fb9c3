"""Job to Outcomes: the providers, and the limits that wrap them."""
