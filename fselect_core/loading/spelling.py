"""Which labels are the same label, and which sets of labels have a meaning or an order."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping

_YES_NO = [
    set(pair.split("/"))
    for pair in [
        "yes/no",
        "y/n",
        "true/false",
        "t/f",
        "on/off",
        "oui/non",
        "ja/nein",
        "si/no",
        "sí/no",
        "sim/não",
    ]
]
_SEXES = [{"m", "f"}, {"male", "female"}]
_SCALES = [
    scale.split(",")
    for scale in (
        "none,very low,vlow,low,med,medium,moderate,normal,high,very high,vhigh",
        "tiny,very small,small,med,medium,big,large,very large,huge",
        "xxs,xs,s,m,l,xl,xxl",
        "none,mild,moderate,severe,very severe,critical",
        "very bad,very poor,bad,poor,fair,average,ok,good,very good,great,excellent",
        "never,rarely,seldom,occasionally,sometimes,often,frequently,usually,very often,always",
        "strongly disagree,disagree,somewhat disagree,neutral,somewhat agree,agree,strongly agree",
        "very dissatisfied,dissatisfied,neutral,satisfied,very satisfied",
        "cold,cool,mild,warm,hot",
        "first,second,third,fourth,fifth",
        "i,ii,iii,iv,v",
    )
]
_BAND = re.compile(r"([<>≤≥]=?)? ?\$?(\d+(?:\.\d+)?)(?:\+|st|nd|rd|th| ?(?:-|to) ?\$?[\d.]+)?")


def tidy(cell: str) -> str:
    """Without stray spaces, and with accents in their one-character form."""
    return " ".join((cell if cell.isascii() else unicodedata.normalize("NFC", cell)).split())


def key_of(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")


def is_yes_no(labels: Iterable[object]) -> bool:
    return {key_of(str(label)) for label in labels} in _YES_NO


def is_closed_pair(labels: Iterable[str]) -> bool:
    """Two answers that leave no room for a third, such as yes and no."""
    return {key_of(label) for label in labels} in _YES_NO + _SEXES


def slips(counts: Mapping[str, int]) -> dict[str, str]:
    """Each slip of letter case or final full stop, and the commonest spelling that it stands for.

    Case is meaningful in short codes: the vowels i and I, the genotypes AA, Aa and aa.
    """
    spellings = defaultdict(list)
    for label in sorted(counts, key=lambda label: (-counts[label], label)):
        spellings[key_of(label)].append(label)
    if len(spellings) == len(counts):
        return {}
    closed = is_closed_pair(counts)
    merged = {}
    for key, labels in spellings.items():
        short = len(key) <= 2 and key.isalpha() and key not in ("no", "ok") and not closed
        mixed = any(w not in (w.lower(), w.upper(), w.title(), w.capitalize()) for w in labels)
        one_case = len({label.removesuffix(".") for label in labels}) == 1
        if one_case or (not short and not (mixed and len(labels) > 2 and len(key) <= 6)):
            merged.update(dict.fromkeys(labels[1:], labels[0]))
    return merged


def known_order(labels: Iterable[object]) -> list[str] | None:
    """The labels from low to high, if they are steps of a common scale or bands such as 20-29."""
    keys = {key_of(str(label)).replace("_", " "): str(label) for label in labels}
    if len(keys) < 3:
        return None
    for scale in _SCALES:
        if keys.keys() <= set(scale):
            return [keys[step] for step in scale if step in keys]
    bands = {label: match for key, label in keys.items() if (match := _BAND.fullmatch(key))}
    if len(bands) < len(keys) or all(key.isdigit() for key in keys):
        return None
    return sorted(bands, key=lambda b: (float(bands[b][2]), not b.startswith(("<", "≤")), b))


def natural_key(label: object) -> list[tuple[float, str]]:
    """Sorts `stage 2` before `stage 10`."""
    parts = re.split(r"([0-9]+)", str(label).casefold())
    return [(float(part), "") if at % 2 else (0, part) for at, part in enumerate(parts)]
