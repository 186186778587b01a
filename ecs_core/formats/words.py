"""The words by which a file says, with no mapping, what a label means."""

from ecs_core.labels import CONTACT, NOT_VISIBLE, UNCERTAIN

AWAY = "away"

_MEANINGS = {
    **dict.fromkeys(("contact", "eye contact"), CONTACT),
    **dict.fromkeys(("away", "no contact", "no eye contact", "non contact"), AWAY),
    "uncertain": UNCERTAIN,
    **dict.fromkeys(("not visible", "no face"), NOT_VISIBLE),
}
_ANSWERS = {
    **dict.fromkeys(("1", "1.0", "1,0", "true", "yes"), CONTACT),
    **dict.fromkeys(("0", "0.0", "0,0", "false", "no"), AWAY),
    **dict.fromkeys(("", "na", "nan", "n/a", "null"), NOT_VISIBLE),
}


def meaning(text: str) -> str | None:
    """Of a tier's name or a value."""
    return _MEANINGS.get(word(text))


def answer(cell: str) -> str | None:
    """Of a cell in a column that says whether there is contact."""
    return _ANSWERS.get(fold(cell)) or meaning(cell)


def fold(text: str) -> str:
    """For comparing in any letter case and spacing."""
    return " ".join(text.casefold().split())[:1000]


def word(text: str) -> str:
    """As `fold`, with hyphens and underscores for spaces too."""
    return fold(text.replace("_", " ").replace("-", " "))
