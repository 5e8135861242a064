"""A time in words that claim no more than an estimate knows."""

_UP_TO_SECONDS = {
    1.5: "a second or two",
    8: "a few seconds",
    40: "under a minute",
    150: "a minute or two",
    600: "several minutes",
    2400: "ten minutes to an hour",
    7200: "an hour or two",
    86_400: "hours",
}


def in_words(seconds: float) -> str:
    return next((said for most, said in _UP_TO_SECONDS.items() if seconds <= most), "days or more")
