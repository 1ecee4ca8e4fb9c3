"""Session ids that pydantic-ai, ADK and Agno make up when the application gives them none.

Each library keeps such an id through a conversation, so it is the session unless the application has one.
"""

import re

from evalproc.read.dialects.base import Span

_SCOPES = ("pydantic-ai", "gcp.vertex.agent", "openinference.instrumentation.agno")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def may_be_made_up(session: str, scope: str) -> bool:
    return scope in _SCOPES and bool(_UUID.fullmatch(session))


def best_session(session: str, span: Span) -> str:
    """The application's own if the span has that too. A pydantic-ai sub-agent takes that of the main agent."""
    if not may_be_made_up(session, span.scope):
        return session
    return span.text("session.id") or span.text("pydantic_ai.root_conversation_id") or session
