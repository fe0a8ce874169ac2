"""One module per feature. Importing the package puts every table on `Base.metadata`."""

from adscope.db.tables import google_ads as google_ads
from adscope.db.tables import imports as imports
from adscope.db.tables import keywords as keywords
from adscope.db.tables import phrases as phrases
from adscope.db.tables import queries as queries
from adscope.db.tables import scopes as scopes
from adscope.db.tables import vectors as vectors
from adscope.db.tables import voting as voting
