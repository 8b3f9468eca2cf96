"""medsem: coded findings from medical text, in one searchable index."""

from medsem import reviews
from medsem.api import annotate, demo, index, report, search, signals
from medsem.errors import InputError, InputWarning

__version__ = "0.2.0"
__all__ = ["InputError", "InputWarning", "annotate", "demo", "index", "report", "reviews", "search", "signals"]
