PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
# In their own order, the slow files start early and quick ones fill the end.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder
ON_POSTGRES := tests/integration/studio/test_polling.py tests/integration/studio/test_publishing.py \
	tests/faults/test_faulty_studio.py -k 'not faulty or deleted or (reply_is_lost and repeat)'

# Without cached bytecode, each import of PyTorch or Label Studio takes several times as long.
unexport PYTHONDONTWRITEBYTECODE

QUICK := tests/test_*.py tests/selection tests/integration/formats tests/server/translation tests/server/store \
	tests/training/codes tests/server/actions/test_batches.py tests/server/actions/test_trust.py

.PHONY: demo check quick-tests test test-sqlite test-postgres tools lint docs install

demo: $(INSTALLED)
	$(BIN)/riffle demo

check: $(INSTALLED)
	$(MAKE) --jobs=2 lint quick-tests

quick-tests: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -q -m 'not (studio or cluster or t5 or gpu)' $(QUICK)

test: test-sqlite $(if $(PYTEST_ARGS),,test-postgres)

test-sqlite: tools
	$(PYTEST) $(PYTEST_ARGS)

test-postgres: tools
	$(PYTEST) -n 0 --postgres $(ON_POSTGRES)

tools: $(INSTALLED)
	sh .ci/install-tools $(BIN)/playwright

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/pyright

docs: $(INSTALLED)
	$(BIN)/mkdocs build

install: $(INSTALLED)

# pip fetches PyTorch, so that pip's settings can choose a CPU or CUDA build. uv is much quicker for the rest.
$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Riffle needs Python 3.11 or newer. Name one: make PYTHON=python3.11 ...")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --no-compile -c constraints.txt uv torch
	$(BIN)/uv pip install --quiet --system-certs --python $(BIN)/python -c constraints.txt -e '.[studio,export,cluster,dev]'
	touch $@
