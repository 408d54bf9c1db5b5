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

.PHONY: demo check quick-tests test test-sqlite test-postgres test-lowest tools lint docs install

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

# The oldest versions that pyproject.toml allows. The second install adds the tools and leaves those as they are.
LOWEST := $(BIN)/uv pip install --quiet --system-certs --python .venv-lowest/bin/python
test-lowest: $(INSTALLED)
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/pip install --quiet --no-deps --no-compile -c constraints.txt torch
	$(LOWEST) --resolution lowest-direct -e '.[export,cluster]'
	$(LOWEST) -e '.[export,cluster,dev]'
	OMP_NUM_THREADS=1 .venv-lowest/bin/python -m pytest -n 2 --dist loadfile -m 'not (studio or gpu)' $(PYTEST_ARGS)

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
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 14) or sys.exit("Riffle needs Python 3.11, 3.12 or 3.13. Name one: make PYTHON=python3.11 ...")'
	@test "$$(uname -sm)" != "Darwin x86_64" || { echo "PyTorch has no build for Intel Macs. Use Docker: see docs/deployment.md."; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --no-compile -c constraints.txt uv torch
	$(BIN)/uv pip install --quiet --system-certs --python $(BIN)/python -c constraints.txt -e '.[studio,export,cluster,dev]'
	touch $@
