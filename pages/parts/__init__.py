"""Widgets, state and background jobs that pages share."""
