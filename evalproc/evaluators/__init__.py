"""What is asked: the built-in rubrics, custom evaluators and code checks."""
