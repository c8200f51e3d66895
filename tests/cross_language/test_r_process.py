"""What only a whole R process shows: start-up, signals, the console, forks and other processes."""

import signal
import subprocess
import venv

import pytest

NETWORK = """
library(broodnet)
x <- scale(as.matrix(iris[1:4])); y <- diag(3)[iris$Species, ]
network <- function() keras_model_sequential() %>%
  layer_dense(8, "relu", input_shape = 4) %>% layer_dense(3, "softmax") %>%
  compile(optimizer_adam(0.02), "categorical_crossentropy")
net <- network()
"""


def test_attaching_starts_no_python(rscript):
    assert rscript("library(broodnet); cat(reticulate::py_available())") == "FALSE"


def test_set_seed_and_saverds_carry_over_to_a_new_process(rscript, tmp_path):
    train = f'{NETWORK}set.seed(1); fit(net, x, y, verbose = 0); cat(sprintf("%a", predict(net, x)))'
    first = rscript(f'{train}; saveRDS(list(net, x), "{tmp_path}/net.rds")')
    assert len(first.split()) == 450
    assert rscript(train) == first
    # This process never calls library(broodnet).
    assert rscript(f'cat(sprintf("%a", do.call(predict, readRDS("{tmp_path}/net.rds"))))') == first


def test_ctrl_c_stops_a_fit_and_leaves_r_usable(start_r):
    process = start_r(f"""{NETWORK}
        fit(net, x, y, verbose = 0)
        before <- predict(net, x)
        rows <- rep(1:150, 200)
        started <- callback_lambda(on_train_begin = function(logs) {{ cat("started\\n"); flush(stdout()) }})
        tryCatch(
          fit(net, x[rows, ], y[rows, ], epochs = 1e5, verbose = 0, callbacks = started),
          interrupt = function(signal) cat("interrupted\\n")
        )
        after <- predict(net, x)
        stopifnot(!identical(after, before), identical(predict(unserialize(serialize(net, NULL)), x), after))
        cat(length(fit(net, x, y, epochs = 3, verbose = 0)$epoch))
    """)
    assert process.stdout.readline() == "started\n"
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(1)
    process.send_signal(signal.SIGINT)
    printed, errors = process.communicate(timeout=60)
    assert printed == "interrupted\n3", errors
    assert "Traceback" not in errors


def test_progress_shows_in_the_console_and_not_when_knitting(start_r):
    process = start_r(f"""{NETWORK}
        fit(net, x, y, epochs = 77)
        message("knitting")
        chunk <- c("```{{r, echo = FALSE}}", "fit(net, x, y, epochs = 88)", "```")
        cat(knitr::knit(text = chunk, quiet = TRUE))
    """)
    document, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    console, knitting = errors.split("knitting")
    assert "77/77" in console
    assert "88" not in knitting + document


def test_keras_both_ways_and_a_forked_tensorflow_says_so(rscript, tmp_path):
    printed = rscript(f"""{NETWORK}
        best <- callback_model_checkpoint("{tmp_path}/best.keras", monitor = "loss", save_best_only = TRUE)
        fit(net, x, y, verbose = 0, callbacks = best)
        same <- function(found) stopifnot(all.equal(found, predict(net, x), tolerance = 1e-5))
        same(reticulate::import("keras")$models$load_model("{tmp_path}/best.keras")$predict(x, verbose = 0L))
        same(to_keras(net)$predict(x, verbose = 0L))
        same(predict(from_keras(to_keras(net)), x))
        same(predict(load_model_hdf5(save_model_hdf5(net, "{tmp_path}/net.h5")), x))
        seeded <- function() {{ tensorflow::set_random_seed(1); get_weights(network()) }}
        stopifnot(identical(seeded(), seeded()))
        fit(net, x, y, epochs = 1, verbose = 0, engine = "tensorflow")
        forked <- function(i) tryCatch(fit(network(), x, y, engine = "tensorflow"), error = class)
        cat(parallel::mclapply(1:2, forked, mc.cores = 2)[[1]][1])
    """)
    assert printed == "broodnet_setup_error"


def test_a_python_without_the_dependencies_is_named_with_the_remedy(rscript, tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    python = tmp_path / "bare/bin/python"
    printed = rscript(
        """
        error <- tryCatch(broodnet::to_categorical(0:1), broodnet_setup_error = conditionMessage)
        cat(error, "\nREPORT\n"); broodnet::broodnet_config()
        """,
        RETICULATE_PYTHON=str(python),
    )
    error, report = printed.split("REPORT")
    for text in (error, report):
        assert f"'{python}' -m pip install" in text
        assert "'numba>=" in text
    assert "tensorflow" not in error
    assert "keras" not in error
    assert "'keras>=" in report


def test_another_version_of_the_core_is_passed_over_or_refused(rscript, tmp_path):
    (tmp_path / "broodnet").mkdir()
    (tmp_path / "broodnet/__init__.py").write_text('__version__ = "99.0"')
    call = "cat(tryCatch(broodnet::to_categorical(1), broodnet_setup_error = conditionMessage))"
    assert rscript(call, PYTHONPATH=str(tmp_path)) == "0 1"
    imported = f'core <- reticulate::import("broodnet"); {call}'
    assert "already imported version 99.0" in rscript(imported, PYTHONPATH=str(tmp_path))


def test_a_python_that_hosts_r_exits_cleanly_however_slowly(with_rpy2):
    code = """
import time
robjects.r("broodnet::to_categorical(1)")
class Slow:
    def __del__(self, sleep=time.sleep, show=print):
        for _ in range(150):
            sleep(0.01)
        show("ended")
slow = Slow()
"""
    assert with_rpy2(code) == "ended\n"
