"""Pulling from a Google Ads account, applying decisions to it and undoing them."""
