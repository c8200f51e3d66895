# inst/python/broodnet is a link to the Python core. Where git makes no links, as on Windows, it is a
# text file instead, so pkgbuild runs this script to put a copy of the core there.

link <- file.path("inst", "python", "broodnet")
core <- file.path("..", "python", "broodnet")
if (dir.exists(core) && !(dir.exists(link) && normalizePath(link) == normalizePath(core))) {
  unlink(link, recursive = TRUE)
  stopifnot(file.copy(core, dirname(link), recursive = TRUE))
}
