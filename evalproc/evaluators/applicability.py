"""When an evaluator has nothing to rate."""

from evalproc.model import Evaluator, Job

EMPTY_ANSWER = "The answer is empty."


def why_not(job: Job, evaluator: Evaluator) -> str | None:
    """The reason for `not_applicable`, if there is one. A code check always applies."""
    content, about = job.content, evaluator.about
    if evaluator.checks:
        return None
    if about == "answer" and not content.answer.strip():
        return EMPTY_ANSWER
    if evaluator.needs_context and job.missing_contexts:
        return f"A context was not found: {', '.join(job.missing_contexts)}."
    if (about == "prompt" or "prompt" in evaluator.needs) and not content.prompt.strip():
        return "There is no prompt."
    if "expected" in evaluator.needs and not job.expected.strip():
        return "There is no expected answer."
    if about == "retrieval" and not (job.contexts or any(turn.role == "tool" for turn in content.messages)):
        return "No retrieved documents were recorded."
    return None
