"""`adscope demo`: the real bot, a Slack stand-in, two simulated teammates and a page to try it on.

sample/ is model-written. It holds the search terms report of an invented window company, and
what the simulated teammates think of each query. The bot never reads their opinions.
"""
