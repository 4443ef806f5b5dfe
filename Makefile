PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint starter

demo: $(VENV)/.installed
	$(BIN)/aniparty demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rebuilds the shipped model, in a data folder of its own, from the tables in TABLES.
TABLES ?= ../shared/data
starter: $(VENV)/.installed
	export ANIPARTY_DATA_DIR="$$(mktemp -d)" && trap 'rm -rf "$$ANIPARTY_DATA_DIR"' EXIT \
	&& $(BIN)/aniparty import catalog $(TABLES)/catalog.parquet --relations $(TABLES)/relations.parquet \
	&& $(BIN)/aniparty import lists $(TABLES)/train-2018.parquet $(TABLES)/train-2023.parquet \
	&& $(BIN)/aniparty train --output recommender/model/starter.npz

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
