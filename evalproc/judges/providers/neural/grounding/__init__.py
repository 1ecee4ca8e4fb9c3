"""Hallucination and faithfulness by an NLI model, whose verdicts a small head weighs with the word checks'."""
