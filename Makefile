PYTHON ?= python3
BIN := .venv/bin
# As pip does for a wheel. Where Python writes no bytecode by itself, each command would compile anew.
COMPILE := $(BIN)/python -m compileall -q sitecrawler

.PHONY: demo install serve test lint

demo: install  ## Crawl two made-up sites on loopback and show their tables.
	rm -rf build/demo
	$(BIN)/python -m data.demo build/demo

install: .venv/.installed
	$(COMPILE)

serve: install  ## Serve those sites for `scrapy crawl demo-shop` and `scrapy crawl demo-courses`.
	$(BIN)/python data/demo_sites.py

test: .venv/.installed-dev
	$(COMPILE)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -rfEs -n auto --maxprocesses 4

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.installed-dev: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ .venv/.installed
