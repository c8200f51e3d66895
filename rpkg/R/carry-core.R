# Putting the Python core into the package, as it is built or installed.
#
# inst/python holds links to the core and its requirements. Where git makes no links, as on Windows, they are
# text files instead. This is R code and no configure script, which on Windows would need Rtools.

core_parts <- c("python/broodnet", "pyproject.toml")

holds_core <- function(clone) {
  length(clone) == 1 && all(file.exists(file.path(clone, core_parts)))
}

# The working directory is the package's source.
carry_core <- function(folder) {
  if (holds_core("..")) {
    copy_core("..", folder)
  } else if (!dir.exists(file.path(folder, "broodnet"))) {
    copy_core(clone_of_origin(), folder)
  }
}

copy_core <- function(clone, folder) {
  for (original in file.path(clone, core_parts)) {
    copy <- file.path(folder, basename(original))
    if (normalizePath(copy, mustWork = FALSE) != normalizePath(original)) {
      unlink(copy, recursive = TRUE)
      stopifnot(file.copy(original, folder, recursive = TRUE))
      unlink(grep("/__pycache__$", list.dirs(copy), value = TRUE), recursive = TRUE)
    }
  }
}

# remotes and pak take rpkg away from its clone, but note in DESCRIPTION where it came from.
clone_of_origin <- function() {
  # A long path is wrapped at its spaces.
  origin <- as.list(gsub("\n", " ", read.dcf("DESCRIPTION")[1, ]))
  clone <- if (identical(origin$RemoteType, "local")) {
    dirname(sub("^.*?local::", "", c(origin$RemoteUrl, origin$RemotePkgRef)[1]))
  } else if (identical(origin$RemoteType, "xgit")) {
    clone_again(origin$RemoteUrl, origin$RemoteSha)
  }
  if (!holds_core(clone)) {
    stop(
      "This copy of rpkg lacks broodnet's Python core, which lies beside it in a clone.\n",
      'In the clone, run remotes::install_local("rpkg") or pak::local_install("rpkg"),\n',
      'or make a tarball with pkgbuild::build("rpkg").',
      call. = FALSE
    )
  }
  clone
}

clone_again <- function(url, commit) {
  clone <- tempfile()
  system2("git", shQuote(c("clone", "--quiet", "--no-checkout", "--", url, clone)))
  system2("git", shQuote(c("-C", clone, "checkout", "--quiet", commit)))
  clone
}

# R runs this line once, during installation, after it has copied inst.
if (Sys.getenv("R_PACKAGE_NAME") == "broodnet") carry_core(file.path(Sys.getenv("R_PACKAGE_DIR"), "python"))
