# Each target does its own set-up. Another Python: make test PYTHON=python3.13
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# Many tests start the program afresh, and each would compile it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo serve quick test test-protocols lint

demo: $(VENV)/installed
	$(BIN)/bickerbench demo

serve: $(VENV)/installed
	$(BIN)/bickerbench serve

quick: $(VENV)/installed-dev
	$(BIN)/python -m pytest -n auto --dist worksteal -q -m "not services" $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest -n auto --dist worksteal $(ARGS)

# Against the makers' own servers, which need Node.js and a Python environment of their own.
# With RECORD=1, their streams replace those in tests/fixtures/streams.
test-protocols: $(VENV)/installed-dev
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python .tools/deployed/venv
	$(BIN)/uv pip install --quiet --upgrade --python .tools/deployed/venv -r tests/deployed/servers/requirements.txt
	cp tests/deployed/servers/package.json tests/deployed/servers/vercel.mjs .tools/deployed
	npm install --silent --no-audit --no-package-lock --prefix .tools/deployed
	$(BIN)/python -m pytest tests/deployed $(ARGS)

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
