"""Scripts that put no spaces between their words."""

import regex

UNSPACED = r"[[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&\w]"
_CHARACTER = regex.compile(UNSPACED, regex.V1)


def unspaced_words(text: str) -> float:
    """Roughly how many words of such scripts the text holds."""
    return 0 if text.isascii() else len(_CHARACTER.findall(text)) / 2


def starts_small(word: str) -> bool:
    """Whether it starts with a letter that is no capital, as none is in most scripts."""
    return word[0].isalpha() and not word[0].isupper()
