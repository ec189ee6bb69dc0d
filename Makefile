# `make run ARGS="-l node"` passes flags to `serdemark run`; `make test ARGS=...` to pytest.
PYTHON ?= python3
export PYTHON

ifneq ($(wildcard ../shared/nuget),)
SERDEMARK_NUGET_SOURCE ?= $(abspath ../shared/nuget)
export SERDEMARK_NUGET_SOURCE
endif

.PHONY: run test test-fast test-all test-oldest lock fuzz validate lint matrix docs setup docker-run

run: setup
	.venv/bin/serdemark run --profile decide $(ARGS)

test: .venv/dev.done
	.venv/bin/pytest --numprocesses 2 --dist loadfile -m "not slow" $(ARGS)

test-all: .venv/dev.done
	.venv/bin/pytest --numprocesses 2 --dist loadfile $(ARGS)
	$(MAKE) test-oldest

test-fast: .venv/dev.done
	.venv/bin/pytest --numprocesses 2 --dist worksteal orchestrator/tests/fast $(ARGS)

# The wheel, outside the checkout's environment, with the oldest version of each dependency.
test-oldest: .venv/dev.done
	.venv/bin/uv venv --quiet --clear --python .venv/bin/python .venv/oldest
	.venv/bin/uv pip install --quiet --system-certs --python .venv/oldest --resolution lowest-direct \
		--refresh-package serdemark '.[test]'
	.venv/oldest/bin/pytest --numprocesses 2 orchestrator/tests/fast $(ARGS)

lock: .venv/dev.done
	.venv/bin/uv pip compile --quiet --system-certs --universal --python-version 3.11 --no-header \
		--no-annotate --extra dev --output-file requirements.lock $(ARGS) pyproject.toml

SEED ?= 2
COUNT ?= 10
fuzz: .venv/dev.done
	SERDEMARK_FUZZ_SEED=$(SEED) SERDEMARK_FUZZ_COUNT=$(COUNT) \
		.venv/bin/pytest $(patsubst %,orchestrator/tests/test_%.py,fuzz rich_types standalone cannot resume outside) $(ARGS)

validate: setup
	.venv/bin/python -m benchmarks.validation $(ARGS)

lint: .venv/dev.done
	.venv/bin/python .ci/lint.py $(ARGS)

matrix: setup
	.venv/bin/serdemark run --profile quick -d all --runtime all --api bytes --api text --api stream --abilities $(ARGS)

docs: setup
	.venv/bin/python scripts/write_docs.py

setup: .venv/run.done

docker-run:
	scripts/docker-run.sh $(ARGS)

.venv/run.done: pyproject.toml requirements.lock
	@scripts/setup.sh
	@touch $@

.venv/dev.done: pyproject.toml requirements.lock
	@scripts/setup.sh dev
	@touch .venv/run.done $@
