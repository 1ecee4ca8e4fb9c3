"""The texts of a job, each under its role and each once, in the order that a judge reads them."""

from collections.abc import Iterator

from evalproc.model import WHOLES, Job, Message

Section = tuple[str, str]  # a role and its text

# Prose has about four bytes a token. Limits assume three, which also covers code and most other scripts.
BYTES_PER_TOKEN = 3

_WORTH_A_REFERENCE = 80  # characters
_MOST_SEARCHED = 20_000_000  # characters of messages, times the passages looked for in them


def sections(job: Job) -> Iterator[Section]:
    """The answer comes last."""
    content = job.content
    rates_retrieval = job.contexts and any(evaluator.about == "retrieval" for evaluator in job.evaluators)
    for text, context in {context.text: context for context in job.contexts}.items():
        yield "retrieved_context" if rates_retrieval and context.retrieved else "context", text
    if content.tool_definitions:
        yield "tool_definitions", content.tool_definitions
    yield from _turns(job)
    if content.error:
        yield "final_error", content.error
    if job.expected and any("expected" in evaluator.needs for evaluator in job.evaluators):
        yield "expected", job.expected
    yield "answer", content.answer


def _turns(job: Job) -> Iterator[Section]:
    passages = _passages_to_look_for(job)
    said = {job.content.answer: "the answer"}
    step = 0
    for message in job.content.messages:
        role = "tool_error" if message.failed else message.role
        if text := message.text:
            if len(text) >= _WORTH_A_REFERENCE:
                place = f"the result of step {step}" if message.role == "tool" and step else f"an earlier {role} turn"
                text = _once(text, place, said)
                for passage in passages:
                    text = text.replace(passage, "(a passage of the context)")
            yield role, text
        for call in message.tool_calls:
            arguments = call.arguments
            if job.target in WHOLES:
                step += 1
                if len(arguments) >= _WORTH_A_REFERENCE:
                    arguments = _once(arguments, f"the arguments of step {step}", said)
                yield role, f"Step {step}: {_caller(message)} {call.name}({arguments})"
            else:
                yield role, f"Called {call.name}({arguments})"


def _caller(message: Message) -> str:
    return f"the sub-agent {message.agent} called" if message.agent else "called"


def _once(text: str, place: str, said: dict[str, str]) -> str:
    if text in said:
        return f"(the same text as {said[text]})"
    said[text] = place
    return text


def _passages_to_look_for(job: Job) -> list[str]:
    """An application puts its documents into the prompt, where the judge would read them a second time."""
    if not job.contexts:
        return []
    whole = [text for context in job.contexts if len(text := context.text.strip()) >= _WORTH_A_REFERENCE]
    parts = [part for text in whole if "\n\n" in text for part in text.split("\n\n") if len(part) >= _WORTH_A_REFERENCE]
    searched = len(parts) * sum([len(message.text) for message in job.content.messages])
    return whole + parts if searched <= _MOST_SEARCHED else whole
