PYTHON ?= python3
BIN := .venv/bin
EVERY_CORE := --numprocesses logical --maxprocesses 8
PARALLEL := $(EVERY_CORE) --dist loadgroup

.PHONY: setup run test e2e services journeys classroom faults fuzz training runtimes windows
.PHONY: image bench lint requirements

setup: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Kortbord needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@

run: export KORTBORD_HOME ?= .kortbord
run: setup
	@exec $(BIN)/kortbord serve --demo $(ARGS)

# The tests start many processes, and each would compile Kortbord again.
unexport PYTHONDONTWRITEBYTECODE

test: setup
	$(BIN)/pytest $(PARALLEL) -m "not slow" $(ARGS)

# Needs Linux, Chromium, curl and jq.
e2e: setup
	$(BIN)/pytest $(PARALLEL) -m slow $(ARGS)

# Needs PostgreSQL and Redis, and all that e2e needs.
services: setup
	.ci/with-services $(BIN)/pytest $(PARALLEL) -m services $(ARGS)

# Needs Linux, PostgreSQL, PgBouncer, Redis, sqlite3, openssl, Node, a JDK, a C compiler and Docker
# Compose, but no Docker engine.
faults: setup
	$(BIN)/pytest $(PARALLEL) tests/faults $(ARGS)

# Needs Linux, Chromium, Caddy and Docker Compose, but no Docker engine.
journeys: setup
	$(BIN)/pytest $(EVERY_CORE) --dist loadfile tests/journeys $(ARGS)

# Needs Linux, Chromium, Node and a JDK.
classroom: setup
	$(BIN)/pytest tests/classroom $(ARGS)

fuzz: setup
	$(BIN)/pytest tests/fuzzing $(ARGS)

# Needs Linux on x86-64, Wine and micromamba. Installs Windows' Python in .venv/windows.
windows: .venv/windows/installed
	$(BIN)/pytest tests/windows $(ARGS)

.venv/windows/installed: .venv/installed .ci/install-windows-python
	.ci/install-windows-python $(@D)
	@touch $@

# Needs Debian, root, buildah, debootstrap and Docker Compose, but no Docker engine.
image: setup
	$(BIN)/pytest tests/image $(ARGS)

# Installs torch, which is large.
training: setup
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pytest tests/training $(ARGS)

# Needs Linux and micromamba. Installs scikit-learn, onnxruntime, OpenSpiel, Node 24 and JDK 25.
runtimes: setup
	$(BIN)/pytest tests/runtimes $(ARGS)

# Needs Linux, PostgreSQL and Redis. ARGS picks parts: make bench ARGS="engine moves"
bench: setup
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[bench]'
	.ci/with-services $(BIN)/python -m benchmarks $(ARGS)

lint: export KORTBORD_HOME = .venv/lint-home
lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/kortbord manage makemigrations --check --dry-run

# Needs uv. Add ARGS=--upgrade to move the pins.
requirements:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --quiet \
		--no-annotate --custom-compile-command 'make requirements' -o requirements.txt $(ARGS)
