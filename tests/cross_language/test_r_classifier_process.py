"""What only a whole R process shows of broodnet(): signals, the console, memory and the order of loading."""

import signal
import subprocess
from pathlib import Path

import pytest


def test_ctrl_c_stops_a_fit_and_leaves_r_usable(start_r):
    process = start_r("""
        library(broodnet)
        short <- function() predict(broodnet(Species ~ ., iris, epochs = 3, seed = 1), type = "prob")
        before <- short()
        cat("started\\n"); flush(stdout())
        tryCatch(
          broodnet(Species ~ ., iris[rep(1:150, 100), ], epochs = 1e5),
          interrupt = function(signal) cat("interrupted\\n")
        )
        cat(identical(short(), before))
    """)
    assert process.stdout.readline() == "started\n"
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(2)
    process.send_signal(signal.SIGINT)
    printed, errors = process.communicate(timeout=60)
    assert printed == "interrupted\nTRUE", errors
    assert "Traceback" not in errors


def test_a_new_process_repeats_the_model_and_progress_stays_out_of_documents(start_r, rscript, tmp_path):
    fit = "set.seed(1); model <- broodnet::broodnet(Species ~ ., iris, epochs = 3, verbose = {})"
    show = 'cat(sprintf("%a", predict(model, iris, type = "prob")$setosa))'
    process = start_r(f"""
        {fit.format("TRUE")}; {show}; saveRDS(model, "model.rds")
        message("knitting")
        chunk <- c("```{{r, echo = FALSE}}", "{fit.format("'auto'")}", "```")
        cat(knitr::knit(text = chunk, quiet = TRUE))
    """)
    printed, errors = process.communicate(timeout=120)
    console, knitting = errors.split("knitting")
    assert "training: 100%" in console
    assert "training" not in knitting + printed
    again = rscript(
        f'model <- readRDS("{tmp_path}/model.rds"); {show}; cat(" "); {fit.format("FALSE")}; {show}'
    )
    assert len(printed.split()) == 150
    assert again.split() == printed.split() * 2


@pytest.mark.parametrize("order", ["broodnet parsnip", "parsnip broodnet"])
def test_parsnip_knows_the_engine_whichever_loads_first(order, rscript):
    printed = rscript(
        """
        for (package in commandArgs(TRUE)) library(package, character.only = TRUE)
        cat(sum(show_engines("mlp")$engine == "broodnet"), reticulate::py_available())
        """,
        *order.split(),
    )
    assert printed == "2 FALSE"


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="reads Linux's count of memory")
def test_hundreds_of_fits_do_not_grow_memory(rscript):
    printed = rscript("""
        library(broodnet)
        rows <- iris[seq(1, 150, 5), ]
        fits <- function(count) {
          for (i in 1:count) predict(broodnet(Species ~ ., rows, folds = 2, epochs = 1, n_jobs = 1), rows)
          python <- reticulate::import("gc")
          for (i in 1:3) { gc(); python$collect() }
          c(scan("/proc/self/statm", quiet = TRUE)[2] * 4096, reticulate::import("sys")$getallocatedblocks())
        }
        sizes <- replicate(6, fits(80))
        cat(min(diff(sizes[1, ])), sizes[2, 6] - sizes[2, 1])
    """)
    grown, objects = map(float, printed.split())
    # A leak grows in every stretch of fits, while the allocator takes a step of tens of MB now and then.
    assert grown < 1.6e6
    assert objects < 4000  # One model holds hundreds.


def test_keras_networks_in_and_the_ensemble_out(rscript, tmp_path):
    printed = rscript(f"""
        library(broodnet)
        model <- broodnet(Species ~ ., iris, hidden = 8, epochs = 3, folds = 2, seed = 1)
        expected <- unname(as.matrix(predict(model, iris, type = "prob")))
        keras <- reticulate::import("keras")
        save_brood(model, "{tmp_path}/model.keras")
        for (exported in list(to_keras(model), keras$models$load_model("{tmp_path}/model.keras"))) {{
          found <- exported$predict(network_inputs(model, iris), verbose = 0L)
          stopifnot(all.equal(found, expected, tolerance = 1e-4))
        }}
        build <- function(n_inputs, n_classes) keras$Sequential(list(
          keras$Input(list(n_inputs)), keras$layers$Dense(n_classes, activation = "softmax")
        ))
        own <- broodnet(Species ~ ., iris, network = build, folds = 2, learning_rate = 0.05, seed = 1)
        stopifnot(identical(predict(unserialize(serialize(own, NULL)), iris), predict(own, iris)))
        stopifnot(identical(tensorflow::evaluate(own, iris), evaluate(own, iris)))
        cat(evaluate(own, iris)$accuracy)
    """)
    assert float(printed) > 0.7


def test_korean_survives_the_c_locale(rscript, tmp_path):
    (tmp_path / "표.csv").write_text("도시,결과\n" + "서울,합격\n부산,불합격\n" * 40, encoding="utf-8")
    printed = rscript(
        """
        library(broodnet)
        rows <- read.csv(path <- commandArgs(TRUE), check.names = FALSE)
        model <- suppressWarnings(broodnet(rows, names(rows)[2], seed = 1))
        cat(mean(predict(model, rows) == rows[[2]]), evaluate(model, path, names(rows)[2])$accuracy, "")
        cat(nrow(partial_dependence(model, rows, names(rows)[1], rows[1, 1])), "")
        cat(length(predict(load_brood(save_brood(model, paste0(path, ".brood"))), rows[0, ])), "")
        cat(tryCatch(load_brood(path), error = class)[1])
        """,
        tmp_path / "표.csv",
        LC_ALL="C",
    )
    assert printed == "1 1 1 0 broodnet_model_file_error"


def test_loading_and_predicting_import_nothing_slow(rscript, tmp_path):
    rows = 'rows <- transform(iris, side = c("left", "right"), long = Sepal.Length > 6)'
    path = f'"{tmp_path}/model.brood"'
    show = 'cat(sprintf("%a", predict(model, rows, type = "prob")$setosa))'
    fitted = rscript(
        f"library(broodnet); {rows}; model <- broodnet(Species ~ ., rows); save_brood(model, {path}); {show}"
    )
    loaded = rscript(f"""
        {rows}; model <- broodnet::load_brood({path}); {show}
        modules <- reticulate::py_eval("list(__import__('sys').modules)")
        slow <- c("sklearn", "pandas", "pyarrow", "matplotlib", "ggplot2")
        cat(intersect(slow, c(modules, loadedNamespaces())))
    """)
    assert loaded == fitted


def test_a_saved_workflow_predicts_in_a_process_that_never_attached_broodnet(rscript, tmp_path):
    show = 'cat(sprintf("%a", predict(flow, iris, type = "prob")[[1]]))'
    fitted = rscript(f"""
        library(broodnet)
        specification <- parsnip::set_engine(parsnip::mlp("classification", epochs = 3), "broodnet")
        flow <- fit(workflows::workflow(Species ~ ., specification), iris)
        saveRDS(flow, "{tmp_path}/flow.rds"); {show}
    """)
    assert len(fitted.split()) == 150
    assert rscript(f'library(workflows); flow <- readRDS("{tmp_path}/flow.rds"); {show}') == fitted
