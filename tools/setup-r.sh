#!/bin/sh
# Makes sure that the Rscript on the PATH can run the tests. The Makefile puts .tools/r/bin first on it.
set -eu

if command -v Rscript >/dev/null && Rscript tools/check-r.R test; then
    exit 0
fi

for conda in micromamba mamba conda; do
    command -v "$conda" >/dev/null || continue
    echo "Installing R and its packages from conda-forge into .tools/r with $conda."
    if [ -d .tools/r/conda-meta ]; then action=install; else action=create; fi
    # shellcheck disable=SC2046
    "$conda" "$action" --yes --quiet --prefix "$PWD/.tools/r" --override-channels --channel conda-forge \
        $(sed -n '/^dependencies:/,$s/^  - //p' tools/r-environment.yml)
    exec .tools/r/bin/Rscript tools/check-r.R test
done

cat >&2 <<END
The tests need R. Do one of these, then run make again:
  - Install micromamba, mamba or conda. make then builds an R of its own in .tools/r.
  - Install R 4.1 or later, pandoc and qpdf, and in R run
    install.packages(c($(sed -n 's/doparallel/doParallel/; s/dalex/DALEX/; s/r-proc/r-pROC/; s/^  - r-\([^=]*\)$/"\1"/p' tools/r-environment.yml | paste -sd, -)))
END
exit 1
