"""Who answers: one file a provider, and the limits, retries, cache and budget that wrap them."""
