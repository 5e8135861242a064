"""The ways in which people write that a value is missing."""

from dataclasses import dataclass

from fselect_core.loading.options import Reading

_ALWAYS = frozenset(
    {"", "?", ".", "nan", "nat", "null", "n/a", "n.a.", "<na>", "\\n", "(null)", "(blank)"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv"}
)
# Never a number or a date, but among categories they may be real: North America, no garage.
_AMONG_NUMBERS = _ALWAYS | {"na", "none", "nil", "missing", "unknown", "nd", "n.d.", "n/d"}
_AMONG_NUMBERS |= {"-", "--", "---", "\N{EN DASH}", "\N{EM DASH}", "..", "...", "*"}


@dataclass(frozen=True)
class Gaps:
    """The usual spellings, amended by the user's."""

    extra: frozenset[str] = frozenset()
    never: frozenset[str] = frozenset()

    @classmethod
    def of(cls, reading: Reading) -> "Gaps":
        return cls(frozenset(reading.missing), frozenset(reading.not_missing))

    def among_numbers(self, cell: str) -> bool:
        return cell in self.extra or (cell.lower() in _AMONG_NUMBERS and cell not in self.never)

    def among_words(self, cell: str) -> bool:
        usual = cell.lower() in _ALWAYS and cell not in ("Nan", "Nat")  # those two are names
        return cell in self.extra or (usual and cell not in self.never)
