"""The one tokeniser and lemmatiser."""
