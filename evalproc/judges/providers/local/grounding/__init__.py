"""Hallucination and faithfulness, by the words of the answer and its evidence."""
