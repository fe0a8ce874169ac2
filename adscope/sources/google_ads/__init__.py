"""The Google Ads API. The client library is an optional extra, loaded on connecting."""
