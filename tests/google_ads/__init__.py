"""A Google Ads API on loopback, for the real client to talk to. It is model-written."""
