"""Sentences about what was guessed, converted or left out, short even for 50,000 columns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator


def quoted(value: object, most: int = 60) -> str:
    text = " ".join(str(value).split())
    return f"'{text if len(text) <= most else text[: most - 1] + '…'}'"


def listed(items: Iterable[str], most: int = 6) -> str:
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def named(values: Iterable[object], most: int = 6) -> str:
    return listed(map(quoted, values), most)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class Notes:
    """Collects sentences. The same remark about many columns becomes one sentence."""

    def __init__(self, sentences: Iterable[str] = ()) -> None:
        self._remarks: dict[str, list[str]] = defaultdict(list, {text: [] for text in sentences})

    def add(self, sentence: str) -> None:
        self._remarks.setdefault(sentence, [])

    def about(self, column: str, remark: str) -> None:
        self._remarks[remark].append(column)

    def __iter__(self) -> Iterator[str]:
        for remark, columns in self._remarks.items():
            yield f"{remark}: {named(columns)}." if columns else remark
