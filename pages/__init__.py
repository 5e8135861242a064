"""The dashboard: one file per page. Pages read widgets, call the core and show the result."""
