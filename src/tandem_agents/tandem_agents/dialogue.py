"""What the robot asks, and what it makes of an answer."""

import re

QUESTION = "Are you all right?"
HELP_IS_COMING = "I am calling your care-giver."

_TROUBLE = r"help|hurts?|pain|fell|fallen|ambulance|doctor|emergency|dizzy|unwell|sick|ill|bleeding"
_DENIED_TROUBLE = re.compile(
    rf"\b(?:no|not|never|nothing|\w+n't)(?: (?:need|want|feel|feeling|for|any|in|an?|your))*"
    rf" (?:{_TROUBLE})\b"
)
_CALL = re.compile(
    rf"\b(?:{_TROUBLE})\b|^no\W*$|^no\W+i(?:'m| am) not\W*$|^not really"
    r"|\b(?:can't|cannot|can not) (?:get up|stand|move|breathe)"
    r"|(?:\bnot|n't) (?:feel |feeling )?(?:so |too |very )?(?:well|good|fine|ok|okay|all ?right)\b"
)


def calls_for_help(answer: str) -> bool:
    """Whether an English answer to QUESTION names trouble, other than to deny it."""
    plain = " ".join(answer.casefold().replace("\u2019", "'").split())
    return _CALL.search(_DENIED_TROUBLE.sub("fine", plain)) is not None
