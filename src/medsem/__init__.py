"""medsem: coded findings from medical text, in one searchable index."""

from medsem import reviews, thesaurus
from medsem.api import annotate, demo, index, report, search, signals
from medsem.errors import InputError, InputWarning
from medsem.thesaurus.api import link

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "InputWarning",
    "annotate",
    "demo",
    "index",
    "link",
    "report",
    "reviews",
    "search",
    "signals",
    "thesaurus",
]
