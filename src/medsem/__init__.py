"""medsem: coded findings from medical text, in one searchable index."""

from medsem import reviews
from medsem.api import annotate, demo, index, report, search, signals
from medsem.errors import InputError

__version__ = "0.1.0"
__all__ = ["InputError", "annotate", "demo", "index", "report", "reviews", "search", "signals"]
