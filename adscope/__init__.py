"""AdScope as a library. It knows nothing of Slack."""
