"""Which language a review is written in."""

import re
from collections.abc import Sequence

from medsem.grammar.words import Word

UNDETERMINED = "und"

_OTHER_CYRILLIC = re.compile("[іїєґўәғқңөұүһђјљњћџ]")
_ENGLISH = frozenset(
    {"i", "the", "and", "it", "to", "my", "of", "was", "is", "this", "for", "have", "had", "not", "with", "but"}
    | {"after", "from", "took", "got", "very", "gave", "side", "that", "on", "been", "felt", "works", "good", "bad"}
)


def detect_language(words: Sequence[Word]) -> str:
    """Gives "ru", "en", or "und" for any other language and for a text with no words."""
    spelt = [word for word in words if word.form[0].isalpha()]
    cyrillic = [word for word in spelt if "а" <= word.form < "ѐ"]
    latin = [word.form for word in spelt if word.form < "{"]
    english = sum(form in _ENGLISH for form in latin)
    # Brand names and links put many Latin words into a Russian review; the reverse is rare.
    if cyrillic and (3 * len(cyrillic) >= len(spelt) or len(cyrillic) > english):
        return UNDETERMINED if _is_other_cyrillic(cyrillic) else "ru"
    if 2 * len(latin) <= len(spelt):
        return UNDETERMINED
    if len(latin) < 8:
        return "en" if all(form.isascii() for form in latin) else UNDETERMINED
    return "en" if 20 * english >= len(latin) else UNDETERMINED


def _is_other_cyrillic(words: Sequence[Word]) -> bool:
    unknown = [word.form for word in words if not word.known]
    foreign = sum(bool(_OTHER_CYRILLIC.search(form)) for form in unknown)
    return 8 * foreign >= len(words) or (len(words) >= 20 and 5 * len(unknown) >= 2 * len(words))
