"""`evalproc report`: records are read, summed up, and shown as text, JSON or a page."""
