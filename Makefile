# make demo   run the chick-breed workflow; needs only Python 3.11 or later
# make test   run every check on this system; finds or builds an R for it
# Both install what they need inside this folder, in .venv and .tools.

PYTHON ?= python3
VENV := $(CURDIR)/.venv
INSTALL := "$(VENV)/bin/uv" pip install --quiet --python "$(VENV)/bin/python"

# A recipe that starts with R ends with ";", so that a shell looks it up: make 3.81 would ignore this PATH.
export PATH := $(VENV)/bin:$(CURDIR)/.tools/r/bin:$(PATH)
export RETICULATE_PYTHON := $(VENV)/bin/python

# The demo and the tests keep their copy of the R package out of the user's own library.
LIBRARY := $(CURDIR)/.tools/library
demo pytest lint test-oldest: export R_LIBS := $(LIBRARY)$(if $(R_LIBS),:$(R_LIBS))
INSTALL_PRIVATELY := mkdir -p "$(LIBRARY)" && R CMD INSTALL --no-docs --library="$(LIBRARY)" rpkg

.PHONY: demo test test-oldest test-numbas test-windows test-arm lint pytest check-r setup install-r document
.NOTPARALLEL:

demo: .venv/.runtime
	"$(VENV)/bin/python" examples/python/chicks.py
	@if command -v Rscript >/dev/null && Rscript tools/check-r.R demo; then \
		$(INSTALL_PRIVATELY) && Rscript examples/r/chicks.R; \
	else \
		echo "R is not ready here, so only the Python side ran. 'make setup' prepares R."; \
	fi

test: lint pytest check-r

lint: setup
	"$(VENV)/bin/ruff" check .
	"$(VENV)/bin/ruff" format --check .
	"$(VENV)/bin/mypy"
	if grep -q '^\[\[tool.importlinter.contracts' pyproject.toml; then "$(VENV)/bin/lint-imports"; fi
	Rscript tools/lint.R;

pytest: setup
	"$(VENV)/bin/python" -m pytest -n 2 --dist worksteal --durations=10

ENGINE_TESTS := tests/engines/test_numba.py tests/install/test_cache.py
# Files that were written on Linux x86-64, with the predictions that they gave there.
STORED_MODELS := $(addprefix tests/test_stored.py::test_,a_model_file_opens_whole \
	a_regressor_with_text_and_subjects_opens_whole)
RECOMPILING := bounds_checks or two_first_runs

# The Python tests on the lower bounds of pyproject.toml.
OLDEST := $(CURDIR)/.tools/oldest
test-oldest: setup
	"$(VENV)/bin/uv" venv --quiet --clear --python 3.11 "$(OLDEST)"
	"$(VENV)/bin/uv" pip install --quiet --python "$(OLDEST)" --resolution lowest-direct --editable ".[onnx,r,tensorflow]"
	"$(VENV)/bin/uv" pip install --quiet --python "$(OLDEST)" --group dev
	"$(OLDEST)/bin/python" -m pytest -n 2 --ignore tests/cross_language --ignore tests/install

# The engine on each series of Numba that pyproject.toml admits. Add a new one here before it is admitted.
NUMBAS := 0.61 0.62 0.63 0.64 0.65 0.66 0.67 0.68
test-numbas: | .venv/bin/uv
	for numba in $(NUMBAS); do \
		"$(VENV)/bin/uv" run --quiet --isolated --no-project --python "$(VENV)/bin/python" \
			--with-editable . --with pytest --with "numba~=$$numba.0" \
			python -m pytest -q --tb=line $(ENGINE_TESTS) -k "not two_first_runs" || exit; \
	done

# Under Wine, whose version in Debian 12 can't load the reader of workbooks.
test-windows: | .venv/bin/uv
	tools/windows.sh -m pytest -q -p no:cacheprovider $(ENGINE_TESTS) tests/install/test_spill_folder.py \
		tests/cli tests/tables/test_read.py $(STORED_MODELS) \
		-k "not ($(RECOMPILING) or mangled or xlsx or open_document or sheets)"

# Under QEMU.
test-arm: | .venv/bin/uv
	tools/arm.sh -m pytest -q -p no:cacheprovider tests/engines/test_numba.py $(STORED_MODELS) \
		-k "not ($(RECOMPILING))"

# R CMD check runs testthat.
check-r: setup
	tools/check-rpkg.sh

# rpy2 is built against R, so R comes first.
setup: .venv/.runtime
	tools/setup-r.sh
	$(INSTALL) --editable ".[onnx,r,tensorflow]" --group dev
	$(INSTALL_PRIVATELY)

# Installs the R package, with the core as it is now, in R's default library.
install-r:
	R CMD INSTALL rpkg;

# Rewrites rpkg/man and rpkg/NAMESPACE.
document:
	Rscript -e 'roxygen2::roxygenise("rpkg")';

.venv/bin/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "broodnet needs Python 3.11 or later. Name one: make PYTHON=python3.12"; exit 1; }
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet uv

.venv/.runtime: pyproject.toml | .venv/bin/uv
	$(INSTALL) --editable .
	touch $@
