"""The words that deny a finding, doubt it or pass it on, as regular expressions for each language.

They are matched on a sentence's normalised words, each followed by a space. The finding in question stands there as
"§", and every other finding as "¤".
"""

from collections.abc import Mapping
from typing import NamedTuple

from medsem.records import Status


class Cues(NamedTuple):
    # Every word that may be a cue, wherever it stands.
    words: Mapping[Status, str]
    # Constructions in which a cue surely reaches the finding.
    rules: Mapping[Status, str]
    # What cancels a denial, what cancels hearsay if it follows the cue, and what cancels hearsay and doubt alike.
    still_there: str
    own_experience: str
    came_true: str
    # Phrases that are read over.
    aside: str
