"""The texts of a job, each under its role and each once, in the order that a judge reads them."""

from evalproc.model import WHOLES, Job, Message

RoleText = tuple[str, str]  # a role and its text

USUAL_BYTES_PER_TOKEN = 4  # of prose, for estimates
BYTES_PER_TOKEN = 3  # for limits, which must also hold for code and most other scripts

_WORTH_A_REFERENCE = 80  # characters
_MOST_SEARCHED = 20_000_000  # characters of messages, times the passages looked for in them


def sections(job: Job) -> list[RoleText]:
    """The answer comes last."""
    content = job.content
    found = _contexts(job) if job.contexts else []
    if content.tool_definitions:
        found.append(("tool_definitions", content.tool_definitions))
    found += _turns(job)
    if content.error:
        found.append(("final_error", content.error))
    if job.expected and any("expected" in evaluator.needs for evaluator in job.evaluators):
        found.append(("expected", job.expected))
    found.append(("answer", content.answer))
    return found


def _contexts(job: Job) -> list[RoleText]:
    rates_retrieval = any(evaluator.about == "retrieval" for evaluator in job.evaluators)
    return [
        ("retrieved_context" if rates_retrieval and context.retrieved else "context", text)
        for text, context in {context.text: context for context in job.contexts}.items()
    ]


def _turns(job: Job) -> list[RoleText]:
    passages = _passages_to_look_for(job) if job.contexts else ()
    said = {job.content.answer: "the answer"}
    found: list[RoleText] = []
    step = 0
    for message in job.content.messages:
        role = "tool_error" if message.failed else message.role
        if text := message.text:
            if len(text) >= _WORTH_A_REFERENCE:
                place = f"the result of step {step}" if step and message.role == "tool" else f"an earlier {role} turn"
                text = _once(text, place, said)
                for passage in passages:
                    text = text.replace(passage, "(a passage of the context)")
            found.append((role, text))
        for call in message.tool_calls:
            arguments = call.arguments
            if job.target in WHOLES:
                step += 1
                if len(arguments) >= _WORTH_A_REFERENCE:
                    arguments = _once(arguments, f"the arguments of step {step}", said)
                found.append((role, f"Step {step}: {_caller(message)} {call.name}({arguments})"))
            else:
                found.append((role, f"Called {call.name}({arguments})"))
    return found


def _caller(message: Message) -> str:
    return f"the sub-agent {message.agent} called" if message.agent else "called"


def _once(text: str, place: str, said: dict[str, str]) -> str:
    if text in said:
        return f"(the same text as {said[text]})"
    said[text] = place
    return text


def _passages_to_look_for(job: Job) -> list[str]:
    """An application puts its documents into the prompt, where the judge would read them a second time."""
    whole = [text for context in job.contexts if len(text := context.text.strip()) >= _WORTH_A_REFERENCE]
    parts = [part for text in whole if "\n\n" in text for part in text.split("\n\n") if len(part) >= _WORTH_A_REFERENCE]
    searched = len(parts) * sum([len(message.text) for message in job.content.messages])
    return whole + parts if searched <= _MOST_SEARCHED else whole
