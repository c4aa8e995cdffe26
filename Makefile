PYTHON ?= python3
BIN := .venv/bin
PIP := -m pip install --quiet --disable-pip-version-check
SERVING := .venv/.serving
DEVELOPING := .venv/.installed
LOWEST := .venv/lowest

# More processes than two cores, since many tests wait for servers. In the folders' order, those start early.
PYTEST := $(BIN)/pytest --numprocesses=4 --dist=loadfile --no-loadscope-reorder
# These install the product, or start and kill its servers again and again.
DEPLOYMENT := $(patsubst %,tests/app/test_%.py,faults operations installation celery_stack serve tls \
	database_faults types_postgresql)

.PHONY: run test test-deployment lint test-lowest

# Each process that a test starts would compile the changed modules again.
unexport PYTHONDONTWRITEBYTECODE

# Options go in ARGS: make run ARGS="--port 8080"
run: $(SERVING)
	@$(BIN)/webextract serve $(ARGS)

# The kernels come first, or every process would compile them at the same time.
test: $(DEVELOPING)
	$(BIN)/webextract compile
	$(PYTEST) $(DEPLOYMENT:%=--ignore=%) $(ARGS)

test-deployment: $(DEVELOPING)
	$(BIN)/webextract compile
	$(PYTEST) $(DEPLOYMENT) $(ARGS)

lint: $(DEVELOPING)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The making of a table, on the command line and in the browser, and what reads pages and files.
test-lowest: $(BIN)/pip
	$(BIN)/python -m venv $(LOWEST)
	$(BIN)/python .ci/lowest_bounds.py > $(LOWEST)/bounds.txt
	$(LOWEST)/bin/python $(PIP) --no-compile --constraint $(LOWEST)/bounds.txt --editable '.[browser,test]'
	NUMBA_CACHE_DIR=$(LOWEST)/kernels $(LOWEST)/bin/pytest --numprocesses=2 --dist=loadfile \
		tests/app/test_browser.py tests/pipeline/test_tutorial.py tests/api/test_table.py \
		tests/pages tests/formats tests/fetch/test_as_browsers.py tests/fetch/test_pages.py $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

# Python compiles the few modules that are used as it loads them, which is far quicker than compiling all.
$(SERVING): pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Installing into .venv. This takes about a minute, once."
	$(BIN)/python $(PIP) --no-compile --constraint requirements.lock --editable '.[browser]'
	@touch $@

$(DEVELOPING): pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/python $(PIP) --requirement requirements.lock
	$(BIN)/python $(PIP) --no-deps --editable .
	$(BIN)/python -m compileall -q extraction webextract
	@touch $@ $(SERVING)
