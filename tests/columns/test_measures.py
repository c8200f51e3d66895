import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from broodnet import BroodnetWarning, InputError
from broodnet.data.dataset import as_dataset

RNG = np.random.default_rng(0)
SPANS = pd.to_timedelta(RNG.integers(0, 1440, 90), "min")
CLOCKS = pd.Timestamp("2024-01-01") + SPANS
DAYS = pd.Timestamp("2019-01-01") + pd.to_timedelta(RNG.integers(0, 900, 90), "D")
ZONED = (DAYS + pd.to_timedelta(RNG.integers(4 * 60, 1440, 90), "min")).tz_localize("America/New_York")
AMOUNTS = RNG.normal(500, 3000, 90).round(2)


def check_alike(learned, clean, written):
    """Either form trains the same, and each model reads the other form."""
    expected = learned({"c": clean}).transform({"c": clean})
    for trained, new in ((written, written), (written, clean), (clean, written)):
        assert_allclose(learned({"c": trained}).transform({"c": new}), expected, atol=1e-6)


@pytest.mark.parametrize(
    "written",
    [
        CLOCKS.time,
        pa.array(CLOCKS.time),
        pl.Series(SPANS.to_numpy().astype("m8[ms]")),
        SPANS.to_pytimedelta(),
        SPANS.astype(str),
        [span.isoformat() for span in SPANS],
        *(CLOCKS.strftime(style) for style in ("%H:%M", "%H:%M:%S", "%I:%M %p", "%Hh %Mm")),
    ],
)
def test_times_of_day_and_durations_are_seconds(learned, written):
    check_alike(learned, SPANS, written)


def test_short_race_times_are_minutes(learned):
    schema = learned({"c": ["58:10", "59:59", "1:00:01", "1:20:00"]})
    assert_array_equal(schema.transform({"c": ["20:00", "1:00:01"]}), schema.transform({"c": [1200, 3601]}))


@pytest.mark.parametrize(
    "written",
    [
        DAYS.strftime("%Y%m%d").astype(int),
        DAYS.to_period("D").to_series(),
        pa.array(DAYS.to_period("D").array),
        DAYS.strftime("%d%b%y").str.upper(),
        *(
            DAYS.strftime(x)
            for x in ("%Y%m%d", "%d%b%Y", "%A, %B %d, %Y", "%a %d/%m/%Y", "%Y년 %m월 %d일 (월)")
        ),
    ],
)
def test_days_however_they_are_written(learned, written):
    check_alike(learned, DAYS, written)


@pytest.mark.parametrize(
    "style",
    [
        "%Y-%m-%d %H:%M:%S%z",
        "%Y-%m-%d %H:%M %Z",
        "%Y-%m-%d %H:%M America/New_York",
        "%a, %d %b %Y %H:%M:%S %z",
        "%a %b %d %H:%M:%S %Z %Y",
        "%a %b %d %Y %H:%M:%S GMT%z (Eastern Time)",
        "%d/%b/%Y:%H:%M:%S %z",
    ],
)
def test_zoned_times_however_they_are_written(learned, style):
    check_alike(learned, ZONED.to_series(), ZONED.strftime(style))
    schema = learned({"c": ZONED.strftime(style)})
    assert_array_equal(schema.transform({"c": ZONED.tz_localize(None)}), schema.transform({"c": ZONED.array}))


def test_the_clock_of_training_is_replayed(learned):
    plain = ZONED.tz_localize(None)
    schema = learned({"c": ZONED.array})
    for new in (plain, plain.astype(str), ZONED.tz_convert("Asia/Seoul").array, pa.array(ZONED)):
        assert_array_equal(schema.transform({"c": new}), schema.transform({"c": ZONED.array}))
    schema = learned({"c": plain})
    for new in (ZONED.array, ZONED.astype(str)):
        assert_array_equal(schema.transform({"c": new}), schema.transform({"c": plain}))
    with pytest.raises(InputError, match="training had several"):
        learned({"c": ["2020-01-01 10:00+09:00", "2020-02-01 10:00-03:00"]}).transform({"c": plain})


@pytest.mark.parametrize(("first", "last"), [(1940, 1999), (1925, 2005), (1985, 2024), (2020, 2050)])
def test_the_century_is_that_of_training(learned, first, last):
    days = pd.date_range(f"{first}-01-01", f"{last}-12-31", periods=150).normalize()
    check_alike(learned, days, days.strftime("%d-%b-%y"))


@pytest.mark.parametrize(
    "write",
    [
        "USD {:,.2f}".format,
        lambda x: f"{x:,.2f} EUR" if x > 0 else f"({-x:,.2f}) EUR",
        lambda x: f"CHF {x:.2f}" if x > 0 else f"(CHF {-x:.2f})",
        lambda x: f"$ {x:,.2f}" if x > 0 else f"$({-x:,.2f})",
        lambda x: f"{abs(x):.2f} {'DR' if x > 0 else 'CR'}",
        lambda x: f"R$ {x:.2f}".replace(".", ","),
    ],
)
def test_amounts_of_money(learned, write):
    written = {"c": list(map(write, AMOUNTS))}
    expected = learned({"c": AMOUNTS}).transform({"c": AMOUNTS})
    for new in (written, {"c": AMOUNTS}):
        assert_array_equal(learned(written).transform(new), expected)


def test_what_only_resembles_a_measure_is_none(learned):
    table = {
        "invoice": [f"INV {1000 + row}" for row in range(90)],
        "two currencies": [f"{('USD', 'JPY')[row % 2]} {row}" for row in range(90)],
        "score": [f"{row % 4}:{row % 3}" for row in range(90)],
        "street": [f"{row} May Street {row % 9}" for row in range(90)],
        "price": RNG.integers(19_000_000, 21_000_000, 90),
    }
    assert [role for _, role, _ in learned(table).describe()] == [
        "ignore",
        "ignore",
        "category",
        "ignore",
        "number",
    ]


def test_a_new_spelling_of_dates_is_read_if_its_order_is_settled(learned):
    expected = [datetime.date(2020, 2, 1), datetime.date(2020, 2, 13)]
    for trained in (DAYS, DAYS.strftime("%m-%d-%Y")):
        schema = learned({"c": trained})
        assert_array_equal(
            schema.transform({"c": ["01/02/2020", "13/02/2020"]}), schema.transform({"c": expected})
        )
        for unsettled in (["01/02/2020"], ["01/02/2020", "13/02/2020", "02/14/2020"]):
            with pytest.raises(InputError, match="`day_first`"):
                schema.transform({"c": unsettled})
        (stated,) = as_dataset({"c": ["01/02/2020"]}, {"day_first": True}).batches()
        assert_array_equal(schema.transform(stated), schema.transform({"c": expected[:1]}))


def test_the_order_of_training_is_replayed_and_its_opposite_refused(learned):
    schema = learned({"c": ["01/02/2020", "03/04/2020"]}, day_first=True)
    assert_array_equal(schema.transform({"c": ["02/03/2020"]}), schema.transform({"c": ["2020-03-02"]}))
    with pytest.raises(InputError, match="had the day first in training, but now has '03/15/2020'"):
        schema.transform({"c": ["02/03/2020", "03/15/2020"]})


def test_another_currency_is_named(learned):
    with pytest.warns(BroodnetWarning, match="'c' .'JPY 5'"):
        learned({"c": [f"USD {amount}" for amount in AMOUNTS]}).transform({"c": ["JPY 5"]})
