"""Take a job, evaluate it, emit its records, acknowledge it."""
