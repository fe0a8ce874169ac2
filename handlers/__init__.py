"""Slack in and out, one module per feature."""
