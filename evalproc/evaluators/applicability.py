"""When an evaluator has nothing to rate."""

from msgspec import Struct

from evalproc.model import Evaluator, Job


class Lacks(Struct, frozen=True, gc=False):
    """What a job is without."""

    answer: bool
    prompt: bool
    expected: bool
    documents: bool
    contexts: tuple[str, ...]  # by name


def lacks_of(job: Job) -> Lacks:
    content = job.content
    has_documents = job.contexts or "tool" in [turn.role for turn in content.messages]
    return Lacks(
        not content.answer.strip(),
        not content.prompt.strip(),
        not job.expected.strip(),
        not has_documents,
        job.missing_contexts,
    )


def why_not(lacks: Lacks, evaluator: Evaluator) -> str | None:
    """The reason for `not_applicable`, if there is one. A code check always applies."""
    about = evaluator.about
    if evaluator.checks:
        return None
    if about == "answer" and lacks.answer:
        return "The answer is empty."
    if evaluator.needs_context and lacks.contexts:
        return f"A context was not found: {', '.join(lacks.contexts)}."
    if (about == "prompt" or "prompt" in evaluator.needs) and lacks.prompt:
        return "There is no prompt."
    if "expected" in evaluator.needs and lacks.expected:
        return "There is no expected answer."
    if about == "retrieval" and lacks.documents:
        return "No retrieved documents were recorded."
    return None
