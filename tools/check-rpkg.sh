#!/bin/sh
# Builds the R package and runs R CMD check --as-cran, which runs testthat, the examples and the vignette.
# A warning fails it too.
set -eu

rm -rf build/check
mkdir -p build/check
cd build/check
R CMD build ../../rpkg

# Off: the checks that need the internet, and the PDF manual, which needs LaTeX.
export _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
export _R_CHECK_TESTS_NLINES_=0 NOT_CRAN=true
R CMD check --as-cran --no-manual broodnet_*.tar.gz
grep '^\[ FAIL' broodnet.Rcheck/tests/testthat.Rout | tail -n 1
! grep '^Status:.*WARNING' broodnet.Rcheck/00check.log
