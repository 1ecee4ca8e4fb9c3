"""Parts as they may wait in the queue: masked, and without the attributes that nothing reads."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any, TypeVar

from msgspec import structs

from evalproc.config import Settings
from evalproc.mask import Masker
from evalproc.model import Call, Fragment, Node, Origin, Part, Retrieval
from evalproc.rules.conditions import settled_key
from evalproc.rules.fields import TEXT_FIELDS
from evalproc.rules.rulebook import Rulebook
from evalproc.rules.size import shortened, size_of, with_results_cut
from evalproc.support.hashing import digest

RESOURCE_KEYS = ("service.namespace", "service.version")
LONG_TO_MASK = 64 * 2**10
"""Characters. More, if they are dense with personal data, would hold the event loop for too long."""

_SESSION_TAG = re.compile(r"\0[0-9a-f]{8}$")
_SHORT = 200

P = TypeVar("P", bound=Part)


class Packer:
    def __init__(self, settings: Settings, rulebook: Rulebook, masker: Masker) -> None:
        self._rulebook = rulebook
        self._masker = masker
        self._max_size = int(settings.receiver.max_call_size)
        named = [field.partition(".") for field in rulebook.fields]
        exported = settings.export.attributes
        self._attributes = {key for kind, _, key in named if kind == "attributes"} | {*exported}
        self._resource = {key for kind, _, key in named if kind == "resource"} | {*exported, *RESOURCE_KEYS}
        self._compared = rulebook.fields - TEXT_FIELDS
        # Names and tenants come again and again, and hardly any needs masking.
        self._is_clean = lru_cache(maxsize=4096)(lambda key, value: self._masked(key, value, b"") == value)
        self._sessions = lru_cache(maxsize=4096)(self._masked_session)

    def size(self, part: Part) -> int:
        """About how many characters of it would be masked and stored."""
        if isinstance(part, Retrieval):
            return sum(map(len, part.documents))
        if isinstance(part, Fragment):
            return size_of(part.content)
        kept = sum([len(str(part.attributes.get(key))) for key in self._attributes]) + len(part.error)
        if isinstance(part, Node):
            return kept + len(part.input) + len(part.output)
        return kept + size_of(part.content) + sum(map(len, part.retrieved))

    def packed(self, part: P) -> P:
        changes: dict[str, Any]
        if isinstance(part, Fragment):
            content = self._masker.content(part.content, part.trace_id)
            changes = {"content": with_results_cut(content, self._max_size)}
        elif isinstance(part, Retrieval):
            changes = {"documents": self._texts(part.documents, part.trace_id)}
        else:
            assert isinstance(part, Call | Node)
            changes = self._span_changes(part)
        return structs.replace(part, **changes)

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
        return self._masker.value(key, value, salt) if key else self._masker.text(value, salt)

    def _value(self, key: str, value: Any, salt: bytes) -> Any:
        if type(value) is str and (not value or (len(value) < _SHORT and self._is_clean(key, value))):
            return value
        return self._masked(key, value, salt)

    def _texts(self, texts: tuple[str, ...], salt: bytes) -> tuple[str, ...]:
        return texts and tuple([self._masker.text(text, salt) for text in texts])

    def _narrowed(self, values: Mapping[str, Any], keys: set[str], origin: Origin) -> dict[str, Any]:
        return {key: self.attribute(key, value, origin) for key in keys if (value := values.get(key)) is not None}

    def _span_changes(self, span: Call | Node) -> dict[str, Any]:
        origin, salt = span.origin, span.origin.trace_id
        short: Callable[[str], str] = partial(self._value, "", salt=salt)
        changes: dict[str, Any] = {
            "span_name": short(span.span_name),
            "user": span.user and short(span.user),
            "attributes": self._narrowed(span.attributes, self._attributes, origin),
            "resource": self._narrowed(span.resource, self._resource, origin),
        }
        if origin.session and (session := self.session(origin.session)) != origin.session:
            changes["origin"] = structs.replace(origin, session=session)
        for name in ("error", "input", "output") if isinstance(span, Node) else ("error",):
            if text := getattr(span, name):
                changes[name] = shortened(self._masker.text(text, salt), self._max_size // 2)
        if isinstance(span, Call):
            changes["content"] = with_results_cut(self._masker.content(span.content, salt), self._max_size)
            changes["retrieved"] = self._texts(span.retrieved, salt)
            changes["agent"] = span.agent and short(span.agent)
        elif span.kind == "agent":
            changes["name"] = short(span.name)
        if self._compared:
            changes["settled"] = self._settled(span, changes)
        return changes

    def _settled(self, span: Call | Node, changes: Mapping[str, Any]) -> Mapping[str, bool]:
        """A rule that excludes one user by e-mail address must still hold once the address is masked."""
        agent = ("agent", span.agent) if isinstance(span, Call) else ("name", span.name)
        values = [
            ("session", span.origin.session, changes.get("origin", span.origin).session),
            ("span_name", span.span_name, changes["span_name"]),
            ("user", span.user, changes["user"]),
            ("agent", agent[1], changes.get(*agent)),
        ]
        for name, read in (("attributes", span.attributes), ("resource", span.resource)):
            values += [(f"{name}.{key}", read.get(key), masked) for key, masked in changes[name].items()]
        settled = span.settled
        for field, value, masked in values:
            if value != masked and field in self._compared:
                facts = self._rulebook.lost_by_masking(field, value, masked)
                settled = {**settled, **{settled_key(key, masked): holds for key, holds in facts}}
        return settled
