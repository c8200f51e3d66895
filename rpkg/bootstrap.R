# inst/python holds links to the Python core and its requirements. Where git makes no links, as on
# Windows, they are text files instead, so pkgbuild runs this script to put copies there.

for (original in c("../python/broodnet", "../pyproject.toml")) {
  link <- file.path("inst/python", basename(original))
  if (file.exists(original) && normalizePath(link, mustWork = FALSE) != normalizePath(original)) {
    unlink(link, recursive = TRUE)
    stopifnot(file.copy(original, "inst/python", recursive = TRUE))
  }
}
