"""A model's thoughts where they stand in the text of its reply, as open models write them."""

import re

_THOUGHTS = re.compile(
    r"""(?: \s*+ <(think|thinking|thought|reasoning|seed:think)> .*? (?:</\1>|\Z)  # the end may be cut off
          | \s*+ \[THINK\] .*? (?:\[/THINK\]|\Z)
          | \s*+ <\|channel\|>analysis .*? (?:<\|channel\|>final<\|message\|>|\Z)
        )++ \s*""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_END = "\n</think>"


def without_thoughts(reply: str) -> str:
    """Thoughts come first. A tag further on is part of what the model says."""
    if found := _THOUGHTS.match(reply):
        return reply[found.end() :]
    # Some chat templates open the tag in the prompt, so that the reply only closes it.
    if "<" in reply and _END in reply:
        thought, _, said = reply.partition(_END)
        return reply if "<think>" in thought else said.lstrip()
    return reply
