"""A call's content while it is gathered from the requests and responses that libraries record."""

from typing import Any

from evalproc.model import Content, Message, ToolCall
from evalproc.read.messages.finish import finish_reason
from evalproc.read.messages.history import turns_in
from evalproc.read.messages.loose_json import as_text, parse
from evalproc.read.messages.notes import without_notes
from evalproc.read.messages.shapes import ROLES, Turn, clean, dig, first, is_message, is_part, messages_in
from evalproc.read.messages.thoughts import is_action, without_thoughts
from evalproc.read.messages.transcript import read_transcript

LOST_TOOL_CALL = ToolCall("")
"""Stands for a tool call that the library did not record, so that its lead-in is not taken for an answer."""

_FINISH = ("finish_reason", "finishReason", "stop_reason", "stopReason")
_CONVERSATION = ("messages", "contents", "input", "prompt", "prompts", "inputText")
_SYSTEM = ("system", "instructions", "system_instruction", "systemInstruction", "system_prompt")
_BEDROCK_TEXTS = (
    ("generation",),
    ("completion",),
    ("text",),
    ("results", 0, "outputText"),
    ("outputs", 0, "text"),
)
_CHOICE_KEYS = {"message", "delta", "content", "text", "index", "finish_reason", "finishReason"}
_RESPONSE_KEYS = {
    *("id", "object", "model", "created", "usage", "role", "content", "parts", "index", "finish_reason"),
    *("choices", "candidates", "generations", "llm_output", "sdk_http_response", "ResponseMetadata", "lc"),
}
_INPUT_TOKENS = (
    "input_tokens",
    "prompt_tokens",
    "input",
    "inputTokens",
    "promptTokens",
    "prompt_token_count",
)
_OUTPUT_TOKENS = (
    *("output_tokens", "completion_tokens", "output", "outputTokens", "completionTokens"),
    "candidates_token_count",
)


class Draft:
    """The first source that has the input, or the reply, settles it; later ones are ignored."""

    __slots__ = (
        "answer",
        "calls",
        "evidence",
        "facts",
        "messages",
        "retrieved",
        "system",
        "tools",
        "truncated",
    )

    def __init__(self) -> None:
        self.system: list[Message] = []
        self.messages: list[Message] = []
        self.evidence: list[Message] = []  # results of the tools that the provider ran itself
        self.retrieved: tuple[str, ...] = ()
        self.answer = ""
        self.calls: list[ToolCall] = []
        self.tools = ""
        self.truncated = False
        self.facts: dict[str, Any] = {}  # by the names of `dialects.base.Fact`

    @property
    def has_reply(self) -> bool:
        return bool(self.answer or self.calls)

    @property
    def finish_reason(self) -> str:
        reason = finish_reason(self.facts["finish_reason"]) if "finish_reason" in self.facts else ""
        if self.calls:
            return "tool_calls" if reason in ("", "stop") else reason
        if reason != "tool_calls":
            return reason
        # The Responses API gives no reason, and libraries make this one up after a search that the provider ran.
        searched = self.evidence or as_text(self.facts.get("response_id")).startswith("resp_")
        return "stop" if searched else reason

    @property
    def awaits_tools(self) -> bool:
        return self.finish_reason == "tool_calls"

    def content(self) -> Content:
        messages = self.messages and without_notes(self.messages)
        if self.system and not _repeats(self.system[0].text, messages):
            messages = self.system + messages
        if self.evidence or self.retrieved:
            messages = [*messages, *(Message("tool", text) for text in self.retrieved), *self.evidence]
        answer, calls = self.answer and without_thoughts(self.answer), tuple(self.calls)
        if answer and not calls and (self.awaits_tools or is_action(answer)):
            calls = (LOST_TOOL_CALL,)
        return Content(tuple(messages), answer, calls, self.tools, self.truncated)

    def fill_from(self, other: "Draft") -> None:
        self.system = self.system or other.system
        self.messages = self.messages or other.messages
        self.tools = self.tools or other.tools
        self.truncated |= other.truncated
        self.suggest(finish_reason=other.facts.get("finish_reason"))
        if not self.has_reply:
            self.answer, self.calls, self.evidence = other.answer, other.calls, other.evidence

    def read_system(self, value: Any) -> None:
        if value and not self.system:
            parts, cut = parse(value) if type(value) is str else (value, False)
            head = dig(parts, 0) if type(parts) is list else parts
            if type(head) is not str and not is_part(head) and not is_message(head):
                parts, cut = ("" if cut or not parts else as_text(value)), False
            self.truncated |= cut
            if text := "\n".join(Turn(parts, "system").texts):
                self.system = [Message("system", text)]

    def read_tools(self, value: Any) -> None:
        if value and not self.tools:
            if type(value) is list:
                value = [parse(tool)[0] if type(tool) is str else tool for tool in value]
            elif type(value) is str and not value.endswith("}]"):
                value = parse(value)[0]
            self.tools = clean(as_text(value or None))

    def read_input(self, value: Any) -> bool:
        """Takes a provider's request or a list of messages, and says so. Anything else is taken as text."""
        if not value or self.messages:
            return False
        parsed, cut = parse(value) if type(value) is str else (value, False)
        self.truncated |= cut
        if self._read_request(parsed):
            return type(parsed) is not str
        if parsed and not cut:
            self.add_message(as_text(value))
        return False

    def read_output(self, value: Any) -> bool:
        """Takes a provider's response or a list of messages, and says so. Anything else is taken as text."""
        if value is None or self.answer or self.calls:
            return False
        parsed, cut = parse(value) if type(value) is str else (value, False)
        if type(value) is list and value and type(value[0]) is str:  # an array attribute: a text for each choice
            parsed = value = value[0]
        if self._read_response(parsed):
            self.truncated |= cut
            return True
        # The model's own text, which may be JSON, unless it is a response that was cut before its text.
        if parsed not in ([], {}, [{}]) and not (cut and _starts_a_response(parsed)):
            self.answer = clean(as_text(value))
        self.truncated |= cut
        return False

    def read_text(self, text: str) -> None:
        """Takes a prompt, or a conversation in lines of `role: text`."""
        self.messages = self.messages or read_transcript(text) or messages_in(text)

    def add_message(self, item: Any) -> None:
        self.messages += messages_in(item)

    def add_reply(self, items: list[Any], *, choices: bool) -> None:
        """The items of one reply or, with `choices`, what may be several replies, of which the first counts."""
        texts = [self.answer] if self.answer else []
        for item in items:
            turn = Turn(item, "assistant")
            if turn.role == "tool":
                turn.results += [Message("tool", text) for text in turn.texts]
            elif turn.role != "assistant" or (choices and turn.texts and (texts or self.calls)):
                continue
            else:
                texts += turn.texts
                self.calls += turn.calls
                if type(item) is dict:
                    self.note_finish(item)
            if turn.results:  # the provider ran these tools itself, so the reply does not wait on them
                self.evidence += turn.results
                del self.calls[: len(turn.results)]
        self.answer = "".join(texts)

    def note_parameters(self, fields: Any) -> None:
        """Takes the facts among a request's parameters."""
        if type(fields) is str:
            fields, _ = parse(fields)
        if type(fields) is dict:
            self.suggest(
                model=first(fields, "model", "modelId"),
                temperature=fields.get("temperature"),
                user=fields.get("user"),
            )

    def note_finish(self, fields: dict[str, Any]) -> None:
        """Takes the finish reason from a response, a choice or a message."""
        if "finish_reason" not in self.facts:
            for key in _FINISH:
                if fields.get(key):
                    self.facts["finish_reason"] = fields[key]
                    break

    def note_usage(self, usage: Any) -> None:
        if type(usage) is str:
            usage, _ = parse(usage)
        if type(usage) is dict:
            self.suggest(input_tokens=first(usage, *_INPUT_TOKENS), output_tokens=first(usage, *_OUTPUT_TOKENS))

    def suggest(self, **facts: Any) -> None:
        for name, value in facts.items():
            if value is not None and name not in self.facts:
                self.facts[name] = value

    def _read_request(self, request: Any) -> bool:
        if type(request) is str:
            self.read_text(request)
            return True
        if type(request) is list:
            return self._read_conversation(request)
        if type(request) is not dict:
            return False
        if is_message(request):
            self.add_message(request)
            return True
        if "kwargs" in request and "args" in request:  # the arguments of a decorated function
            return self._read_request(request["kwargs"]) or self._read_request(request["args"])
        if "modelId" in request and "body" in request:  # Bedrock's InvokeModel
            self.note_parameters(request)
            self.read_input(request["body"])
            return True
        conversation = first(request, *_CONVERSATION)
        if conversation is None and "model" not in request:
            return False
        config = request.get("config")
        for fields in (request, config) if type(config) is dict else (request,):
            self.note_parameters(fields)
            self.read_system(first(fields, *_SYSTEM))
            self.read_tools(first(fields, "tools", "functions") or dig(fields, "toolConfig", "tools"))
        if type(conversation) is str:
            self.add_message(conversation)
        elif conversation:
            return self._read_request(conversation)
        return True

    def _read_conversation(self, items: list[Any]) -> bool:
        head = items[0] if items else None
        if type(head) is list:
            if len(head) == 2 and type(head[0]) is str:  # LangChain's (role, text) pairs
                return self._read_conversation([{"role": dig(i, 0), "content": dig(i, -1)} for i in items])
            return self._read_conversation(head)  # LangChain's batch of one
        if is_message(head) or any(map(is_message, items)):
            self.messages += turns_in(items)
        elif type(head) is str or is_part(head):
            self.add_message(items)
        else:
            return False
        return True

    def _read_response(self, response: Any) -> bool:
        if type(response) is list:
            head = response[0] if response else None
            if _is_reply(head) or any(map(_is_reply, response)):
                # An item of the Responses API has a type; a choice has none.
                self.add_reply(response, choices=type(head) is not dict or head.get("type") is None)
            elif is_part(head):
                self.add_reply([response], choices=False)
            elif is_message(dig(head, "message")) or dig(head, "finish_reason"):
                self._read_choice(head)
            else:
                return False
            return True
        return type(response) is dict and self._read_envelope(response)

    def _read_envelope(self, response: dict[str, Any]) -> bool:
        choices = first(response, "choices", "candidates", "generations")
        output = response.get("output")
        if type(choices) is list and _is_choice(choice := dig(choices, 0, 0) or dig(choices, 0)):
            self._read_choice(choice)
        elif _is_reply(response) or response.keys() in ({"content", "tool_calls"}, {"tool_calls"}):
            self.add_reply([response], choices=False)
        elif type(output) is list and ("usage" in response or "object" in response):
            self.add_reply(output, choices=False)
        elif is_message(message := dig(output, "message") or response.get("message")):
            self.add_reply([message], choices=False)
        elif dig(response, "content", "parts") and _is_reply(response["content"]):  # one of Gemini's candidates
            self._read_choice(response)
        elif "ResponseMetadata" in response:  # Bedrock's InvokeModel, whose body is in each maker's own shape
            body = response.get("body")
            if not self._read_response(body):
                texts = (dig(body, *path) for path in _BEDROCK_TEXTS)
                self.add_reply([next(filter(None, texts), None)], choices=False)
        elif is_part(response) and "type" in response:
            self.add_reply([response], choices=False)
        else:
            return False
        self.note_finish(response)
        self.suggest(
            response_id=first(response, "id", "response_id", "responseId") or dig(response, "llm_output", "id"),
            response_model=first(response, "model", "model_version"),
            finish_reason=dig(response, "incomplete_details", "reason"),
        )
        self.note_usage(first(response, "usage", "usage_metadata"))
        return True

    def _read_choice(self, choice: Any) -> None:
        if type(choice) is dict:
            self.note_finish(choice)
            self.suggest(finish_reason=dig(choice, "generation_info", "finish_reason"))
            self.add_reply([first(choice, "message", "delta", "content", "text")], choices=False)


def _is_choice(value: Any) -> bool:
    """A model's own JSON may list `choices` or `candidates` too."""
    return not value or (type(value) is dict and not _CHOICE_KEYS.isdisjoint(value))


def _is_reply(value: Any) -> bool:
    """Stricter than `is_message`, since a model's own JSON may have a `role` too."""
    if not is_message(value):
        return False
    role = value.get("role")
    return not role or "parts" in value or (type(role) is str and role.lower().rpartition(".")[2] in ROLES)


def _starts_a_response(value: Any) -> bool:
    head = dig(value, 0) if type(value) is list else value
    return type(head) is dict and (not head or not _RESPONSE_KEYS.isdisjoint(head))


def _repeats(system: str, messages: list[Message]) -> bool:
    """Whether the system prompt is among the messages too, whole or in its parts."""
    own = next((message.text for message in messages if message.role == "system"), None)
    return own is not None and own in system
