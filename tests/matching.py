from adscope.core.matching import Blocklist, Broker
from adscope.core.text import normalise


def blocks(negative, query, broker=Broker.GOOGLE):
    return bool(Blocklist([negative], broker).blocking(normalise(query)))
