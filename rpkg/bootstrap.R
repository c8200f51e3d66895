# pkgbuild runs this script before it makes a tarball, which then holds the Python core.

source("R/carry-core.R")
carry_core("inst/python")
