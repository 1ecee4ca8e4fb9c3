"""Who answers. Each provider makes one attempt at one job, and `table` lists them."""
