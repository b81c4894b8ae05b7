PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test long quick lint setup

demo: setup
	$(BIN)/formdiver demo

# Browsers and clusters often wait, so there is one more process than two cores could keep busy.
test: setup
	$(BIN)/pytest -n 3 --dist worksteal -m "not long"

long: setup
	$(BIN)/pytest -n 2 --dist worksteal -m long

quick: .venv/.installed
	$(BIN)/pytest -n 2 --dist worksteal -m quick

# mypy does not follow the mapping of three folders onto one import name, so it is given a link of that name.
lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .typecheck/formdiver
	for part in engine forms lvs; do ln -sfn ../../$$part .typecheck/formdiver/$$part; done
	cd .typecheck && ../$(BIN)/mypy --config-file ../pyproject.toml -p formdiver

# pip compiles what it installs, but not an editable install. Where Python may write no bytecode, every start would.
setup: .venv/.installed
	$(BIN)/python -m compileall -q engine forms lvs fixtures
	sh .ci/install-browser $(BIN)/python

.venv/.installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/pip install --quiet --no-deps -e .
	touch $@
