# Each target does its own set-up. Another Python: make test PYTHON=python3.13
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# Many tests start the program afresh, and each would compile it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo serve quick test lint

demo: $(VENV)/installed
	$(BIN)/bickerbench demo

serve: $(VENV)/installed
	$(BIN)/bickerbench serve

quick: $(VENV)/installed-dev
	$(BIN)/python -m pytest -n auto --dist worksteal -q -m "not services" $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest -n auto --dist worksteal $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ $(VENV)/installed
