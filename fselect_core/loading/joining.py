"""Second files: labels that are joined by sample identifier, and a test set."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from fselect_core.errors import InputError
from fselect_core.loading import spelling
from fselect_core.loading.columns import (
    Column,
    as_labels,
    categorical,
    is_dated,
    is_numeric,
    label_of,
    relabelled,
    take,
    unique_names,
)
from fselect_core.loading.conversion import as_written, to_dates, to_numbers
from fselect_core.loading.gaps import Gaps
from fselect_core.loading.kinds import COUNTER, IDENTIFIER, UNNAMED, Guess
from fselect_core.loading.notes import Notes, counted, named, quoted
from fselect_core.loading.roles import suggest_target
from fselect_core.loading.table import Table, digest_of

UNLABELLED, UNUSED = "samples without a label", "labels without a sample"


def join_labels(table: Table, labels: Table, on: str | None = None) -> Table:
    """The table with the columns of `labels`, matched by identifier and never by position."""
    if on is not None and on not in table.columns:
        raise InputError(f"There is no column called {quoted(on)} to join on. Choose another.")
    shared = [name for name in labels.columns if name in table.columns]
    ours = {name: _keys(table, name) for name in ([on] if on else _key_columns(table, shared))}
    theirs = {name: _keys(labels, name) for name in _key_columns(labels, shared)}
    overlaps = {
        (a, b): len(set(ours[a]) & set(theirs[b]) - {""})
        for a in ours
        for b in theirs
        # Row numbers would match any other row numbers, which is a join by position.
        if on
        or a == b
        or COUNTER not in (table.guesses[a].why, labels.guesses[b].why)
        or table.asked.get("transpose")
    }
    if not any(overlaps.values()):
        examples = [named(next(iter(keys.values()), [])[:3]) or "none" for keys in (ours, theirs)]
        raise InputError(
            f"No sample identifier in the table ({examples[0]}) is in the labels file "
            f"({examples[1]}). Both need a column with the same identifiers. "
            "If the samples are the table's columns, transpose it."
        )
    key, their_key = max(overlaps, key=lambda pair: (overlaps[pair], pair[0] == pair[1]))
    added = [name for name in labels.columns if name != their_key]
    if not added:
        raise InputError("The labels file holds only identifiers. Add a column of labels.")
    place = _places(theirs[their_key], labels)
    rows = np.array([place.get(sample, -1) for sample in ours[key]])
    notes = Notes([*table.notes, *(f"Labels file: {note}" for note in labels.notes)])
    notes.add(
        f"Labels were joined by {quoted(key)} and the labels file's {quoted(their_key)}: "
        f"{counted(int((rows >= 0).sum()), 'row')} of {len(rows):,} matched."
    )
    unmatched = {
        UNLABELLED: [ours[key][at] for at in np.flatnonzero(rows < 0)],
        UNUSED: sorted(place.keys() - set(ours[key])),
    }
    for what, samples in unmatched.items():
        if samples:
            notes.add(f"{what.capitalize()}: {named(samples, 12)}.")
    names = unique_names([*table.columns, *added], notes)[len(table.columns) :]
    new = dict(zip(names, added, strict=True))
    return replace(
        table,
        columns={**table.columns, **{n: take(labels.columns[o], rows) for n, o in new.items()}},
        guesses={
            **table.guesses,
            **{name: labels.guesses[old] for name, old in new.items()},
            key: Guess("identifier", IDENTIFIER),
        },
        digest=digest_of(table.digest, labels.digest, on),
        notes=tuple(notes),
        target=suggest_target({name: labels.guesses[old] for name, old in new.items()}),
        unmatched=unmatched,
    )


def _key_columns(table: Table, shared: list[str]) -> list[str]:
    first = next(iter(table.columns))
    return [
        name
        for name, guess in table.guesses.items()
        if (
            name == first
            or guess.kind == "identifier"
            or (name in shared and guess.kind != "number")
        )
        and not (guess.why == COUNTER and UNNAMED.fullmatch(name))
    ]


def _keys(table: Table, name: str) -> list[str]:
    """Identifiers as text. A spreadsheet drops the zeros of 007, so they do not count."""
    column = as_labels(table.columns[name])
    levels = [str(int(level)) if level.isdecimal() else level for level in column.categories]
    return [levels[code] if code >= 0 else "" for code in column.codes]


def _places(keys: list[str], labels: Table) -> dict[str, int]:
    counts = Counter(keys[at] for at in np.flatnonzero(~labels.frame.duplicated()))
    if clashing := [key for key, count in counts.items() if key and count > 1]:
        raise InputError(
            f"The labels file has differing rows for {named(clashing)}. Keep one row per sample."
        )
    return {key: at for at, key in enumerate(keys) if key}


def stacked(
    columns: Mapping[str, Column], test: Table, optional: set[str], notes: Notes
) -> dict[str, Column]:
    """The columns with the test set's rows below, matched by name and read the same way."""
    folded = {name.casefold(): name for name in test.columns if name not in columns}
    source = {n: n if n in test.columns else folded.get(n.casefold()) for n in columns}
    if lacking := [name for name, own in source.items() if own is None and name not in optional]:
        raise InputError(
            f"The test file lacks {named(lacking)}. Give it the training file's columns, "
            "or leave those out."
        )
    for note in test.notes:
        notes.add(f"Test file: {note}")
    remarks, result = Notes(), {}
    for name, column in columns.items():
        own = source[name]
        if own is None:
            result[name] = take(column, np.r_[np.arange(len(column)), np.full(len(test), -1)])
        elif isinstance(column, np.ndarray):
            result[name] = np.concatenate([column, _like(column, own, test, remarks)])
        else:
            result[name] = _stacked_labels(
                categorical(column), as_written(own, test), name, remarks
            )
    for note in remarks:
        notes.add(f"Test file: {note}")
    return result


def _like(column: Column, name: str, test: Table, notes: Notes) -> Column:
    other = test.columns[name]
    if is_numeric(column):
        return other if is_numeric(other) else to_numbers(name, other, test, notes)
    return other if is_dated(other) else to_dates(name, other, test, notes)


def _stacked_labels(column: pd.Categorical, other: Column, name: str, notes: Notes) -> Column:
    """The training file's spellings prevail: `>50K.` in the test file is its `>50K`."""
    known = {label_of(level): level for level in column.categories}
    text = as_labels(other)
    slips = spelling.slips({**dict.fromkeys(text.categories, 0), **dict.fromkeys(known, 1)})
    slips |= {str(int(label)): label for label in known if label.isdecimal()}
    slips = {label: slips[label] for label in text.categories if label in slips.keys() - known}
    if slips:
        notes.about(name, "Labels were spelled as in the training file")
    gaps = {w for w in text.categories if w not in known and Gaps().among_numbers(w)}
    if gaps:
        notes.about(name, f"Read {named(sorted(gaps))} as missing")
    text = relabelled(text.codes, [None if w in gaps else slips.get(w, w) for w in text.categories])
    if set(text.categories) <= known.keys():
        codes = pd.Index(list(known)).get_indexer(text.categories)
        below = np.append(codes, -1)[text.codes]
        return pd.Categorical.from_codes(np.concatenate([column.codes, below]), dtype=column.dtype)
    joined = union_categoricals([as_labels(column), text])
    levels = list(dict.fromkeys([*known, *text.categories]))
    return joined.reorder_categories(levels, ordered=column.ordered)
