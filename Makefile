PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Two at a time, since the tests of real servers spend half their time waiting.
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt

# The tests start hundreds of processes, and each would compile its libraries afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test quick lint install constraints

## Summarize and judge the example articles with the local models.
run: $(VENV)/.run
	$(BIN)/sumgate run examples/articles.jsonl --local --out sumgate-out

## Everything that CI runs. Tests that need a missing program skip and name it.
test: lint
	$(PYTEST)

## The tests that need no server, browser or model.
quick: $(VENV)/.dev
	$(PYTEST) -m "not slow"

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(VENV)/.dev

## Pin the newest versions that pyproject.toml allows.
constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 --upgrade \
		--no-header --no-annotate --output-file constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet uv

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable ".[local]"
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable ".[local,openai,dev]"
	touch $@
