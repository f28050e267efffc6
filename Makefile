# Needs only Python 3.11+ and make. Another interpreter: make PYTHON=python3.12 watch
PYTHON ?= python3
BIN := .venv/bin

.PHONY: watch test lint bench

watch: .venv/.has-drawd
	$(BIN)/drawd watch

test: .venv/.has-test
	$(BIN)/python -m pytest --numprocesses auto --dist loadfile

lint: .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict -p converter -p formats

bench: .venv/.has-drawd
	$(BIN)/python -m benchmarks

# Each marker is written last, so a set-up that failed half way is tried again.
.venv/.has-drawd: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "drawd needs Python 3.11 or newer")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@$(BIN)/python -m compileall -q converter formats
	@touch $@

.venv/.has-test .venv/.has-lint: .venv/.has-%: .venv/.has-drawd
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@
