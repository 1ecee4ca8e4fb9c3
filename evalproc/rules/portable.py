"""Parts as they may wait in the queue: masked, and without the attributes that nothing reads."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeVar, cast

from msgspec import structs

from evalproc.config import Settings
from evalproc.mask import Masker
from evalproc.mask.known import Known, Memory
from evalproc.model import Call, Content, Fragment, Node, Origin, Part, Retrieval
from evalproc.rules.conditions import settled_key
from evalproc.rules.rulebook import Rulebook
from evalproc.rules.size import shortened, size_of, with_results_cut, within
from evalproc.support.hashing import digest

RESOURCE_KEYS = ("service.namespace", "service.version")
LONG_TO_MASK = 64 * 2**10
"""Characters. More, if they are dense with personal data, would hold the event loop for too long."""

_SESSION_TAG = re.compile(r"\0[0-9a-f]{8}$")
_SHORT = 1000

P = TypeVar("P", bound=Part)


class Packer:
    def __init__(self, settings: Settings, rulebook: Rulebook, masker: Masker, memory: Memory) -> None:
        self._rulebook = rulebook
        self._masker = masker
        self.memory = memory
        self._max_size = int(settings.receiver.max_call_size)
        # Oversized text is cut before masking, and again after it, which takes out any value that the first cut split.
        # It stays oversized, so that it is treated as it would have been without waiting.
        self._to_mask, self._to_keep = self._max_size * 2, self._max_size * 5 // 4
        named = [field.partition(".") for field in rulebook.fields]
        exported = settings.export.attributes
        self._attributes = {key for kind, _, key in named if kind == "attributes"} | {*exported}
        self._resource = {key for kind, _, key in named if kind == "resource"} | {*exported, *RESOURCE_KEYS}
        self.masked_by = digest(settings.mask.model_dump_json().encode())[:4].hex()  # names the settings
        # Names and tenants come again and again, as a step's text does in its neighbours. Hardly any needs masking.
        self._is_known_clean = lru_cache(maxsize=2048)(lambda key, value: self._masked(key, value, b"") == value)
        self._sessions = lru_cache(maxsize=4096)(self._masked_session)

    def is_long(self, part: Part) -> bool:
        """Whether masking it might hold the event loop for too long."""
        if isinstance(part, Retrieval):
            return sum(map(len, part.documents)) > LONG_TO_MASK
        if isinstance(part, Fragment):
            return size_of(part.content) > LONG_TO_MASK
        size = len(part.error)
        for key in self._attributes:
            size += len(str(part.attributes.get(key)))
        if isinstance(part, Node):
            return size + len(part.input) + len(part.output) > LONG_TO_MASK
        return size + size_of(part.content) + sum(map(len, part.retrieved)) > LONG_TO_MASK

    def packed(self, part: P) -> P:
        changes: dict[str, Any]
        if isinstance(part, Call):
            changes = self._call_changes(part)
        elif isinstance(part, Node):
            changes = self._node_changes(part)
        elif isinstance(part, Fragment):
            return cast(P, self.packed_together([part])[0])
        else:
            changes = {"documents": self._texts(part.documents, part.trace_id)}
        return structs.replace(part, **changes)

    def packed_together(self, fragments: list[Fragment]) -> list[Fragment]:
        """For the log records of one call, of which a later one may label a value that an earlier one holds."""
        salt = fragments[0].trace_id
        known = self.memory.recall(salt)
        contents = [self._content(fragment.content, salt, known) for fragment in fragments]
        if known:
            self.memory.keep(known, salt)
            contents[:-1] = [self._masker.content(content, salt, known) for content in contents[:-1]]
        return [
            structs.replace(fragment, content=content, masked_by=self.masked_by)
            for fragment, content in zip(fragments, contents, strict=True)
        ]

    def narrowed_to_heritage(self, node: Node) -> Node:
        """Only what the calls below it can take from it, not yet masked."""
        attributes = _picked(node.attributes, self._attributes)
        return Node(origin=node.origin, user=node.user, attributes=attributes, settled=node.settled)

    def session(self, session: str) -> str:
        """The same in every trace. Two ids may share a placeholder, so a masked one gets a tag to keep them apart."""
        return self._sessions(session) if len(session) < _SHORT else self._masked_session(session)

    def shown_session(self, session: str) -> str:
        """As jobs and records have it: the tag would help to guess the value."""
        return _SESSION_TAG.sub("", self.session(session))

    def attribute(self, key: str, value: Any, origin: Origin) -> Any:
        if value and value == origin.session:
            return self.shown_session(value)
        return self._value(key, value, origin.trace_id)

    def _masked_session(self, session: str) -> str:
        untagged = _SESSION_TAG.sub("", session)
        masked = self._masker.text(untagged, b"")
        return session if masked == untagged else f"{masked}\0{digest(session.encode(errors='replace'))[:4].hex()}"

    def _masked(self, key: str, value: Any, salt: bytes) -> Any:
        if key:
            return self._masker.value(key, value, salt)
        known = self.memory.recall(salt)
        masked = self._masker.text(value, salt, known)
        self.memory.keep(known, salt)
        return masked

    def _is_clean(self, text: str, key: str = "") -> bool:
        return not text or (len(text) < _SHORT and self._is_known_clean(key, text))

    def _value(self, key: str, value: Any, salt: bytes) -> Any:
        if type(value) is not str:
            return self._masked(key, value, salt)
        if self._is_clean(value, key) and not self.memory.has(salt):
            return value
        if len(value) <= self._max_size:
            return self._masked(key, value, salt)
        return shortened(self._masked(key, shortened(value, self._to_mask), salt), self._to_keep)

    def _texts(self, texts: tuple[str, ...], salt: bytes) -> tuple[str, ...]:
        return texts and tuple([self._value("", text, salt) for text in texts])

    def _content(self, content: Content, salt: bytes, known: Known) -> Content:
        if fitted := within(content, self._max_size):
            return self._masker.content(fitted, salt, known)
        masked = self._masker.content(with_results_cut(content, self._to_mask), salt, known)
        return with_results_cut(masked, self._to_keep)

    def _call_content(self, call: Call) -> Content:
        """A call's short texts are mostly those of the step before it."""
        content, salt, session = call.content, call.origin.trace_id, call.origin.session
        known = self.memory.recall(salt, session)
        if not known and size_of(content) <= self._max_size and all(map(self._is_clean, _texts_of(content))):
            return content
        masked = self._content(content, salt, known)
        self.memory.keep(known, salt, session)
        return masked

    def _span_changes(self, span: Call | Node) -> dict[str, Any]:
        origin = span.origin
        changes: dict[str, Any] = {"settled": span.settled}
        changes["attributes"] = self._narrowed("attributes", self._attributes, span, changes)
        if span.user:
            changes["user"] = self._field("user", span.user, origin, changes)
        if origin.session and (session := self.session(origin.session)) != origin.session:
            changes["origin"] = structs.replace(origin, session=session)
            self._settle("session", origin.session, session, changes)
        changes["resource"] = self._narrowed("resource", self._resource, span, changes)
        changes["span_name"] = self._field("span_name", span.span_name, span.origin, changes)
        if span.error:
            changes["error"] = self._value("", span.error, span.origin.trace_id)
        return changes

    def _call_changes(self, call: Call) -> dict[str, Any]:
        changes, salt = self._span_changes(call), call.origin.trace_id
        changes["content"], changes["masked_by"] = self._call_content(call), self.masked_by
        changes["retrieved"] = self._texts(call.retrieved, salt)
        if call.agent:
            changes["agent"] = self._field("agent", call.agent, call.origin, changes)
        return changes

    def _node_changes(self, node: Node) -> dict[str, Any]:
        changes, salt = self._span_changes(node), node.origin.trace_id
        changes["input"], changes["output"] = self._value("", node.input, salt), self._value("", node.output, salt)
        if node.kind == "agent":
            changes["name"] = self._field("agent", node.name, node.origin, changes)
        return changes

    def _field(self, field: str, value: str, origin: Origin, changes: dict[str, Any]) -> str:
        masked: str = self._value("", value, origin.trace_id)
        if masked != value:
            self._settle(field, value, masked, changes)
        return masked

    def _narrowed(self, name: str, keys: set[str], span: Call | Node, changes: dict[str, Any]) -> dict[str, Any]:
        narrowed = _picked(getattr(span, name), keys)
        for key, value in narrowed.items():
            if (masked := self.attribute(key, value, span.origin)) != value:
                narrowed[key] = masked
                self._settle(f"{name}.{key}", value, masked, changes)
        return narrowed

    def _settle(self, field: str, value: Any, masked: Any, changes: dict[str, Any]) -> None:
        """A rule that excludes one user by e-mail address must still hold once the address is masked."""
        lost = self._rulebook.lost_by_masking(field, value, masked)
        changes["settled"] = {**changes["settled"], **{settled_key(key, masked): holds for key, holds in lost}}


def _picked(values: Mapping[str, Any], keys: set[str]) -> dict[str, Any]:
    return {key: value for key in keys if (value := values.get(key)) is not None}


def _texts_of(content: Content) -> list[str]:
    """The longest first."""
    texts = [content.answer, content.error, content.tool_definitions]
    tool_calls = list(content.tool_calls)
    for message in content.messages:
        texts.append(message.text)
        tool_calls += message.tool_calls
    return sorted(filter(None, texts + [call.arguments for call in tool_calls]), key=len, reverse=True)
