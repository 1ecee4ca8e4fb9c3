"""Figures from records, for `report` and `compare`: read, held in a ledger, summed up, and shown."""
