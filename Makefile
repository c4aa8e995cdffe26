PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run test lint

# Each process that a test starts would compile the changed modules again.
unexport PYTHONDONTWRITEBYTECODE

# Options go in ARGS: make run ARGS="--port 8080"
run: $(INSTALLED)
	@$(BIN)/webextract serve $(ARGS)

# More processes than two cores, since many tests wait for servers. In the folders' order, those start early.
# The kernels come first, or every process would compile them at the same time.
test: $(INSTALLED)
	$(BIN)/webextract compile
	$(BIN)/pytest --numprocesses=4 --dist=loadfile --no-loadscope-reorder $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(INSTALLED): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed. Name one: make PYTHON=python3.12")'
	@echo "Setting up .venv. This takes a minute or two, once."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements.lock
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --editable .
	$(BIN)/python -m compileall -q extraction webextract
	@touch $@
