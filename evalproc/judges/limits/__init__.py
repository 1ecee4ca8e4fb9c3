"""What wraps every provider: the gate, the budget, the cache, prices and the size of its input."""
