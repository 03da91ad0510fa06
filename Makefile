# Needs Python 3.11 or later, and make. Everything is installed in .venv.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test check
.NOTPARALLEL:

run: .venv/.run
	@$(BIN)/renga

test: .venv/.dev
	$(BIN)/python -m pytest -q -n auto --maxprocesses 8 --dist worksteal

check: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Renga needs Python 3.11 or later; try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

.venv/.run: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[postgres]'
	@touch $@

.venv/.dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.run
