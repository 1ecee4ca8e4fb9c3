PYTHON ?= python3
BIN := .venv/bin
INSTALL := -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo test lint test-models generate bench

demo: .venv/.run
	$(BIN)/evalproc serve --demo

test: .venv/.dev
	$(BIN)/python -m tests.support.fetch
	$(BIN)/evalproc models pull
	$(BIN)/pytest --numprocesses 3 --dist worksteal -ra

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# PyTorch is large, so these tests have an environment of their own.
test-models: .venv-models/.installed
	.venv-models/bin/pytest -m models -ra

# The tests fail when any of these outputs is out of date.
generate: .venv/.dev
	$(BIN)/python protos/generate.py
	$(BIN)/python -m docs.generate
	$(BIN)/python -m deploy.grafana.generate

bench: .venv/.dev
	$(BIN)/python -m bench

.venv/bin/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | .venv/bin/python
	$(BIN)/python $(INSTALL) .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | .venv/bin/python
	$(BIN)/python $(INSTALL) '.[dev]'
	@touch $@ .venv/.run

.venv-models/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv-models
	.venv-models/bin/python $(INSTALL) '.[dev,huggingface,model-tests]'
	@touch $@
