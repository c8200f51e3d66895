import contextlib
import csv
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

from broodnet import BroodnetWarning, InputError, read_table
from broodnet.data.files import csv as delimited
from broodnet.data.files.opening import open_file
from broodnet.tables import read
from broodnet.tables.read import read_blocks

quiet = pytest.mark.filterwarnings("ignore::broodnet.errors.BroodnetWarning")


def simulated(n=40):
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "wing": rng.integers(200, 3000, n),
            "weight": np.where(np.arange(n) % 9 == 4, np.nan, rng.normal(0, 30, n).round(2)),
            "code": rng.choice(["007", "120", "033"], n),
            "farm": rng.choice(["Hill, upper", "서울 농장", "Vale"], n),
            "breed": rng.choice(["a", "b"], n),
        }
    )


FRAME = simulated()
CSV = FRAME.to_csv(index=False)
HEADER, BODY = CSV.split("\n", 1)
LINES = CSV.splitlines(keepends=True)


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


SAVED_AS = {
    "clean": CSV,
    "mark and CRLF": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": CSV.replace("\n", "\r"),
    "cp949": CSV.encode("cp949"),
    "UTF-16 tabs": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "thousands": FRAME.assign(wing=FRAME.wing.map("{:,}".format)).to_csv(index=False),
    "pipes": FRAME.to_csv(index=False, sep="|", na_rep="?"),
    "write.csv": FRAME.to_csv(na_rep="NA", quoting=csv.QUOTE_NONNUMERIC),
    "write.table": FRAME.to_csv(sep=" ", na_rep="NA", index_label=False),
    "titles": "Chicks, 2024\n\nExported,2024-05-01\n# a, b\n" + CSV,
    "a sentence": "Chicks of Ash, Birch, Cedar, Dale, and Elm\n" + CSV,
    "wide details": "Station,Oslo,Norway,north,coast\nBy,Ann,Lee,MET,2024\nHeight,30,m,or,so\n" + CSV,
    "a small table": "lat,lon,height,year,run\n52.5,13.4,38,2024,1\n\n" + CSV,
    "many details": "".join(f"setting {n},{n}\n" for n in range(30)) + CSV,
    "separator line": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "units": f"{HEADER}\nmm,g,,,\n{BODY}",
    "dashes": f"{HEADER}\n-,-,,,\n{BODY}",
    "groups": "size,size,place,place,label\n" + CSV,
    "joined": "".join([*LINES[:20], ",,,,\n\nSecond farm,,,,\n", LINES[0], *LINES[20:]]),
    "footer": CSV + "Total,12,,,\n\nSource: a farm\n",
    "empty columns": "".join(f",{line[:-1]},,\n" for line in LINES),
    "spaces": "".join(", ".join(f'"{x} "' for x in row) + "\n" for row in csv.reader(LINES)),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_each_way_of_saving_gives_the_same_table(saved, content):
    assert_frame_equal(read_table(saved(content)), FRAME)
    blocks = list(read_blocks(saved(content), rows=15))
    assert [len(block) for block in blocks] == [15, 15, 10]
    assert_frame_equal(pd.concat(blocks), FRAME)


@pytest.mark.parametrize("suffix", ["csv.gz", "csv.bz2", "csv.xz", "csv.zip", "xlsx", "parquet"])
def test_formats(tmp_path, suffix):
    path = tmp_path / f"table.{suffix}"
    {"xlsx": FRAME.to_excel, "parquet": FRAME.to_parquet}.get(suffix, FRAME.to_csv)(path, index=False)
    assert_frame_equal(read_table(path), FRAME)
    assert_frame_equal(pd.concat(read_blocks(path, rows=7)), FRAME)
    assert read_table(path, text=["wing"]).wing.tolist() == FRAME.wing.astype(str).tolist()


def test_zstandard(saved):
    assert_frame_equal(read_table(saved(pa.compress(CSV.encode(), "zstd", asbytes=True))), FRAME)


def test_open_document(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{cell.format(a)}{cell.format(b)}</table:table-row>" for a, b in ("ab", "1x")
    )
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<x><table:table table:name="s">{rows}</table:table></x>')
    assert read_table(tmp_path / "book.ods").to_dict("list") == {"a": [1], "b": ["x"]}


def test_parquet_gaps_change_no_type_between_blocks_and_lose_no_digits(tmp_path):
    columns = {"n": [1, 2, None], "code": [2**60 + 1, 5, None]}
    pd.DataFrame(columns, dtype="Int64").to_parquet(tmp_path / "t.parquet", row_group_size=2)
    first, last = read_blocks(tmp_path / "t.parquet", rows=2)
    assert first.dtypes.equals(last.dtypes)
    assert first.to_dict("list") == {"n": [1, 2], "code": [str(2**60 + 1), "5"]}


def test_sheets_and_merged_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me"
    sheet = book.create_sheet("data")
    for row in ([], [None, "farm", "x"], [None, "Hill", 1.234], [None, None, "2,5"], [None, "Vale", 3]):
        sheet.append(row)
    sheet.merge_cells("B3:B4")
    book.save(tmp_path / "book.xlsx")
    for choice in (None, "data", 2):
        frame = read_table(tmp_path / "book.xlsx", sheet=choice)
        assert frame.to_dict("list") == {"farm": ["Hill", "Hill", "Vale"], "x": [1.234, 2.5, 3]}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1,2\n3,4\n", {"V1": [1, 3], "V2": [2, 4]}),
        ("a,b\n1,x\n", {"a": [1], "b": ["x"]}),
        ("a,b\nx,y\n", {"a": ["x"], "b": ["y"]}),
        ("a,b\n", {"a": [], "b": []}),
        ("x\n1,5\n2,5\n", {"x": [1.5, 2.5]}),
        ("town\nNew York\nSan Jose\n", {"town": ["New York", "San Jose"]}),
        ("# a,b\n1,2\n", {"a": [1], "b": [2]}),
        ("a;b\n1.234;0,5\n", {"a": [1234], "b": [0.5]}),
        (
            "n,ok\n12345678901234567890,TRUE\n1,false\n",
            {"n": ["12345678901234567890", "1"], "ok": [True, False]},
        ),
        ('a,b\n1,"x\ny"\n2,None\n', {"a": [1, 2], "b": ["x\ny", "None"]}),
        (",x\nFiat,1\nAudi,2\n", {"row_names": ["Fiat", "Audi"], "x": [1, 2]}),
        (
            "kind,2019,2020\na,5,3\nb,1,1\na,2,2\nb,7,1\n",
            {"kind": [*"abab"], "2019": [5, 1, 2, 7], "2020": [3, 1, 2, 1]},
        ),
    ],
)
def test_small_files(saved, content, expected):
    assert read_table(saved(content)).to_dict("list") == expected


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        (b"\x89XYZ\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01" * 9, {}, "not text|Not all"),
        (b"\x1f\x8b\x08\0cut short", {}, "damaged"),
        (b"PAR1\x15cut short", {}, "damaged"),
        ("a;b\n1,234;x\n", {}, "'a'.*'1,234'.*`decimal`"),
        (CSV + "1,2,3,4,5,6\n", {}, "Line 42 has 6 cells"),
        (CSV + '1,2,3,x,"a\n1,2,3,x,b\n', {}, "line 42 has a quote"),
        (CSV + '1,2,3,"a,b\n1,2,3,"x",b\n', {}, "line 42 has a quote"),
        (CSV + '1,2,3,"two\nlines",b\n1,2,3,4,5,6\n', {}, "Line 44 has 6 cells"),
        ('"a,b\n1,2\n', {}, "line 1 has a quote"),
        (CSV, {"text": ["wings"]}, "'wings'.*mean 'wing'"),
        (CSV, {"sheet": 1}, "`sheet` does not apply"),
        (CSV, {"encoding": "ascii"}, "`encoding`"),
        (CSV, {"encoding": "hex"}, "`encoding`"),
        (CSV, {"separator": "ab"}, "`separator`"),
    ],
    ids=range(15),
)
def test_refusals_name_the_cause(saved, content, options, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(content), **options)


def test_a_surveys_second_header_row_names_the_parts_of_a_question(saved):
    header = "Respondent,Cycles?,Drinks,,\n,Response,Tea,Milk,Other\n"
    rows = [f"{1000 + n},{'yn'[n % 2]},{'Tea' * (n % 2)},{'Milk' * (n % 3 > 0)},\n" for n in range(30)]
    for n_rows, start in ((30, header), (1, header), (30, header.replace("Response", ""))):
        frame = read_table(saved(start + "".join(rows[:n_rows])))
        assert list(frame) == ["Respondent", "Cycles?", "Drinks - Tea", "Drinks - Milk", "Drinks - Other"]
        assert len(frame) == n_rows


@pytest.mark.parametrize("start", ["a,b,c\nColour?,Size?,Kind?\n", "Pets, 2020\nBy,Ann,Lee\n\na,b,c\n"])
def test_the_header_of_a_table_without_numbers(saved, start):
    frame = read_table(saved(start + "red,S,p\nblue,M,q\n" * 10))
    assert (list(frame), len(frame)) == (["a", "b", "c"], 20)


def test_repeated_names_are_made_unique(saved, capsys):
    assert read_table(saved("a,a,a.1,a\n1,2,3,4\n")).iloc[0].to_dict() == {
        "a": 1,
        "a.2": 2,
        "a.1": 3,
        "a.3": 4,
    }
    assert "'a.2', 'a.3'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (lambda path: FRAME[["wing"]].to_stata(path), "Stata"),
        (FRAME.to_pickle, "pickle"),
        (lambda path: FRAME.to_json(path, orient="records"), "JSON"),
        (lambda path: path.write_text("% By Ann, in May\n\n@RELATION birds\n@DATA\n1,2\n"), "ARFF"),
        (lambda path: path.write_text("1 1:0.5 3:0.2 7:1\n" * 3), "LIBSVM"),
        (lambda path: path.write_text("$FL2@(#) SPSS DATA FILE"), "SPSS"),
        (lambda path: path.mkdir(), "folder"),
    ],
)
def test_a_format_that_is_not_read_is_named(tmp_path, write, name):
    write(tmp_path / "table")
    with pytest.raises(InputError, match=f"It is .*{name}"):
        read_table(tmp_path / "table")


def test_a_folder_of_parquet_files_is_one_table(tmp_path):
    frame = pd.DataFrame({"x": range(12), "ok": pd.array([True] * 11 + [None]), "site": range(12)})
    frame.to_parquet(tmp_path / "t", partition_cols=["site"])
    (tmp_path / "t" / "_SUCCESS").touch()
    assert_frame_equal(read_table(tmp_path / "t"), frame.astype({"site": "int32"}))
    assert_frame_equal(pd.concat(read_blocks(tmp_path / "t", rows=5)), read_table(tmp_path / "t"))


def test_a_mark_that_could_mean_two_things_draws_a_warning(saved):
    path = saved('ticked,x\n1,0.5\n"1,2",1.5\n"1,10",2.5\n')
    with pytest.warns(BroodnetWarning, match="list of codes.*'ticked'"):
        assert read_table(path).ticked.tolist() == ["1", "1,2", "1,10"]
    assert read_table(path, decimal=",").ticked.tolist() == [1, 1.2, 1.1]
    with pytest.warns(BroodnetWarning, match="could mark thousands: 'people'"):
        read_table(saved("people;town\n85.000;a\n"))


def test_limits(saved, monkeypatch):
    with pytest.raises(InputError, match="line of more than"):
        read_table(saved("a" * 2**23))
    with pytest.raises(InputError, match="limit is 100,000"):
        read_table(saved("1," * 100_001 + "1"))
    monkeypatch.setattr(read, "MOST_BYTES", 1000)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("big.csv", "1,2\n" * 10_000)
    with pytest.raises(InputError, match="too much to read at once"):
        read_table(saved(packed.getvalue()))


@pytest.mark.parametrize(
    ("line", "message", "column", "value"),
    [
        ("about 5,1,007,Vale,a", "'wing' \\('about 5'\\)", "wing", np.nan),
        ("5,1,007,VALE,a", "'farm' \\('VALE'\\)", "farm", "Vale"),
        ("5,1,007", "line 2 has too few", "breed", np.nan),
    ],
)
def test_slips_draw_a_warning(saved, line, message, column, value):
    with pytest.warns(BroodnetWarning, match=message):
        frame = read_table(saved(f"{HEADER}\n{line}\n{BODY}"))
    assert len(frame) == 41
    np.testing.assert_equal(frame[column].fillna(np.nan)[0], value)


LATE_LINES = [
    "1,2,x,4",
    "007,2,x,4",
    '1,"02",x,4',
    "1.5,2,x,4",
    "1,?,x,",
    "1,oops,x,4",
    ",,,",
    "a,b,c,d",
    "1,2,X ,4",
]
LATE_LINES += [
    "1,2,x",
    "Total,2,,4",
    "1,2,07,4",
    "1234567890123456789,2,x,4",
    "1,inf,é,4",
    "0x1F,2,x,4",
    "1,2,NA,4",
]


@quiet
@pytest.mark.parametrize("line", LATE_LINES)
def test_blocks_agree_with_the_full_reading(saved, monkeypatch, line):
    path = saved("a,b,c,d\n" + "".join(f"{n},{n}.5,{'xy'[n % 2]},3.0\n" for n in range(3000)) + line + "\n")
    expected = read_table(path)
    monkeypatch.setattr(delimited, "_PIECE_CHARACTERS", 2**13)
    monkeypatch.setattr(delimited, "_CHARACTERS_A_COLUMN", 1)
    blocks = list(read_blocks(path, rows=700))
    assert all(block.dtypes.equals(expected.dtypes) for block in blocks)
    assert_frame_equal(pd.concat(blocks), expected)


@quiet
def test_random_clean_tables_come_back_whole(saved):
    rng = np.random.default_rng(0)
    makers = [
        lambda n: rng.integers(-50, 5000, n),
        lambda n: rng.integers(0, 99, n) + 0.25,
        lambda n: np.where(np.arange(n) % 3 == 1, np.nan, rng.integers(0, 99, n) + 0.5),
        lambda n: rng.choice(["red", "dark blue", 'a "b"', "x, y", "p; q"], n),
        lambda n: [f"p{i}" for i in range(n)],
    ]
    for _ in range(150):
        n = rng.choice([3, 12, 60])
        frame = pd.DataFrame({"first": makers[rng.choice([0, 1, 3, 4])](n)})
        for position in range(rng.integers(1, 6)):
            frame[f"column {position}"] = makers[rng.integers(5)](n)
        style = {"sep": rng.choice(list(",;\t|")), "decimal": rng.choice(list(".,"))}
        assert_frame_equal(read_table(saved(frame.to_csv(index=False, **style))), frame)


@quiet
def test_mangled_files_give_a_table_or_our_own_error(saved):
    rng, tables = np.random.default_rng(0), 0
    pieces = [
        *',,,;\t\n\n\n\r" #.-',
        "1",
        "2.5",
        "007",
        "a",
        "NA",
        "é",
        "1,234",
        "Total",
        "inf",
        "TRUE",
        "\0",
    ]
    for trial in range(400):
        noise = "".join(rng.choice(pieces, rng.integers(1, 25)))
        cut = rng.integers(len(CSV))
        with contextlib.suppress(InputError):
            frame = read_table(saved(noise if trial % 2 else CSV[:cut] + noise[:6] + CSV[cut:]))
            assert frame.columns.is_unique
            tables += 1
    assert tables > 200


@quiet
@pytest.mark.parametrize(
    ("name", "shape", "n_numeric", "column", "first"),
    [
        ("messy/AirQualityUCI.csv", (9357, 15), 13, "CO(GT)", 2.6),
        ("messy/Algerian_forest_fires_dataset_UPDATE.csv", (244, 14), 13, "Classes", "not fire"),
        ("messy/Consumo_cerveja.csv", (365, 7), 6, "Temperatura Media (C)", 27.3),
        ("messy/Heart.csv", (303, 14), 11, "Age", 63),
        ("messy/crime_in_Seoul.csv", (31, 11), 10, "절도 발생", 1395),
        ("messy/diabetes-vid.csv", (768, 9), 8, "Pregnancies", 6),
        ("messy/diagnosis.data", (120, 8), 1, "V1", 35.5),
        ("messy/horse-colic.csv", (300, 28), 25, "V26", "00000"),
        ("messy/kidney_disease.csv", (400, 26), 15, "wc", 7800),
        ("messy/pass_cross.csv", (50, 4), 4, "합격", 1),
        ("messy/population_raw_data.xlsx", (846, 16), 13, "계", 51696216),
        ("messy/zoo.csv", (101, 17), 17, "V13", 4),
        ("workflows/ch6-2_train.csv", (240, 4), 3, "wing_length", 238),
        ("workflows/diabetes.csv", (759, 9), 9, "V9", 0),
        ("workflows/iris.data", (150, 5), 4, "V1", 5.1),
        ("workflows/titanic_train.csv", (891, 12), 7, "Ticket", "A/5 21171"),
        ("workflows/winequality-red.csv", (1599, 12), 12, "fixed acidity", 7.4),
    ],
)
def test_public_files(data, name, shape, n_numeric, column, first):
    frame = read_table(data / name)
    assert (frame.shape, frame.select_dtypes("number").shape[1], frame[column][0]) == (
        shape,
        n_numeric,
        first,
    )


@quiet
@pytest.mark.parametrize("name", SAVED_AS)
def test_where_a_file_is_cut_into_pieces_changes_nothing(saved, monkeypatch, name):
    monkeypatch.setattr(delimited, "_CHARACTERS_A_COLUMN", 1)
    for size in (97, 256):
        monkeypatch.setattr(delimited, "_PIECE_CHARACTERS", size)
        assert_frame_equal(read_table(saved(SAVED_AS[name])), FRAME)


def test_a_cut_inside_quotes_or_before_a_code_is_noticed(saved, monkeypatch):
    monkeypatch.setattr(delimited, "_CHARACTERS_A_COLUMN", 1)
    start = "a,b,c\n" + "1,2,x\n" * 1100
    for size in range(len(start) - 2, len(start) + 14):
        monkeypatch.setattr(delimited, "_PIECE_CHARACTERS", size)
        assert read_table(saved(start + '3,4,"y\n5,6,z"\n')).c.tolist()[1099:] == ["x", "y\n5,6,z"]
        assert read_table(saved(start + "007,4,y\n")).a.tolist()[1099:] == ["1", "007"]


def test_a_file_that_grows_while_it_is_read_is_refused(saved):
    file = open_file(saved(CSV), read.ReadOptions(), kept_bytes=0)
    saved(CSV + BODY)
    with pytest.raises(InputError, match="changed while it was read"):
        list(file.batches())
