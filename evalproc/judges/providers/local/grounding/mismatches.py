"""What the word checks can find in a claim."""

from typing import Literal, NamedTuple

MismatchKind = Literal[
    # These fail an answer.
    "failed_tool",  # success is reported after a tool failed
    "nothing_found",  # facts are stated after a search came back empty
    "other_figure",  # the evidence has another figure for the same thing
    "misplaced_figure",  # it has this figure, but for something else
    "new_figure",  # an exact amount that it lacks
    "new_value",  # a masked value that it lacks
    "other_name",  # it has another name, or another subject, in that place
    "reversal",  # it says the opposite
    # These only keep the word checks from a clear pass. The models weigh them.
    "unowned_failure",  # a tool failed, and the answer does not say so
    "unmatched_figure",  # one that the evidence lacks, and that need not have come from a source
    "doubtful_figure",  # it may be misplaced or worked out
    "users_figure",  # only the prompt, or another lesser source, has it
    "worked_out",  # it follows from figures that are given
    "new_name",  # a name that the evidence lacks
]


class Mismatch(NamedTuple):
    kind: MismatchKind
    detail: str = ""  # in the claim
    against: str = ""  # the sentence of the evidence
    instead: str = ""  # in that sentence
