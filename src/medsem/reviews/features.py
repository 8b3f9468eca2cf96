"""What the network is told about a word beside its spelling. To add a feature, add a function to FEATURES."""

from collections.abc import Callable, Mapping, Sequence

from medsem.grammar.words import Word

# A lemma's class in the model's dictionary, such as "drug".
Dictionary = Mapping[str, str]
# Gives the same number of strings for every word.
Feature = Callable[[str, Word, Dictionary], tuple[str, ...]]


def _lemma(_: str, word: Word, __: Dictionary) -> tuple[str, ...]:
    return f"lemma={word.lemmas[0]}", f"prefix={word.form[:4]}", f"suffix={word.form[-3:]}"


def _part_of_speech(_: str, word: Word, __: Dictionary) -> tuple[str, ...]:
    return (f"tag={word.part_of_speech},{word.inflection}",)


def _shape(token: str, word: Word, _: Dictionary) -> tuple[str, ...]:
    case = "upper" if token.isupper() and len(token) > 1 else "title" if token[0].isupper() else "lower"
    kind = "digit" if token[0].isdigit() else "sign" if not token[0].isalpha() else "latin" if token.isascii() else ""
    return (f"shape={case},{kind or ('known' if word.known else 'unknown')}",)


def _dictionary(_: str, word: Word, dictionary: Dictionary) -> tuple[str, ...]:
    return (f"dictionary={next((dictionary[lemma] for lemma in word.lemmas if lemma in dictionary), '')}",)


FEATURES: Mapping[str, Feature] = {"lemma": _lemma, "pos": _part_of_speech, "shape": _shape, "dictionary": _dictionary}


def word_features(token: str, word: Word, names: Sequence[str], dictionary: Dictionary) -> list[str]:
    return [value for name in names for value in FEATURES[name](token, word, dictionary)]
