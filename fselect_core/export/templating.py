"""The templates. In HTML every value is escaped unless it is `Markup`."""

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

TEMPLATES = Environment(
    loader=PackageLoader("fselect_core.export"),
    autoescape=select_autoescape(disabled_extensions=["py.jinja"], default=True),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
