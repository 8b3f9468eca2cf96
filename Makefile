PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	@$(BIN)/medsem demo

test: lint
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

# Training is tested with the PyTorch that trained the bundled model.
.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev,train]" torch==2.13.0
	@touch $@
