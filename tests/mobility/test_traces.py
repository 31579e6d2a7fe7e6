"""Tables and ns-2 files as traces, and what they leave unsaid."""

import gzip
import math

import numpy as np
import polars as pl
import pytest
from helpers import SHARED
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import netsim
from netsim.io import files
from netsim.mobility.traces.reading import read_trace
from netsim.mobility.trajectories import locate
from netsim.scenario.mobility import Mobility

DATA = SHARED / "data"
CLEAN = "time_s,id,x_m,y_m\n5,a,0,0\n5,b,20.5,0\n6,a,0,10\n6,b,10.5,0\n"


def trace(tmp_path, text, name="[t].csv", duration_s=math.inf, **keys):
    path = tmp_path / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_trace(Mobility.model_validate({"trace": path, **keys}), duration_s)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("time_s,id", 'Time S,"ID"'),
        'My "trace", by hand\n\n' + CLEAN.replace("\n6,a", "\n\n,,,\n6,a"),
        CLEAN.replace("\n", ",\n"),
        CLEAN + "5,a,0,0\n",
        "y_m,x_m,note,id,time_s\n0,10.5,,b,6\n10,0,x,a,6\n0,0,,a,5\n0,20.5,,b,5",
    ],
)
def test_a_trace_as_people_save_it(tmp_path, text):
    motion = trace(tmp_path, text)
    north, west = math.pi / 2, math.pi
    expected = [[0, 0, 0, north], [1, 0, 10, north], [0, 20.5, 0, west], [1, 10.5, 0, west]]
    assert motion.samples == approx(np.array(expected))
    assert (motion.names.tolist(), motion.end_s) == (["a", "b"], 1)
    assert motion.size_m.tolist() == [[5, 2, 1.6]] * 2


def test_a_traces_optional_columns_and_warm_up(tmp_path):
    text = "time_s,id,x_m,y_m,heading_deg,height_m\n0,007,0,0,30,\n4,007,8,0,30,3\n"
    motion = trace(tmp_path, text, warmup_s=1)
    assert locate(motion.offsets, motion.samples, 0, 0.0) == approx((2, 0, math.pi / 6, 2))
    assert (motion.names[0], motion.size_m[0, 2], motion.end_s) == ("007", 3, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        (CLEAN.replace("y_m", "north"), "no column named y_m; it has time_s, id, x_m, north"),
        (CLEAN.splitlines()[0], "no rows"),
        (CLEAN.replace("20.5", "far"), "line 3: x_m .* 'far'"),
        (CLEAN.replace("20.5", "nan"), "line 3: x_m"),
        (CLEAN.replace("20.5", "20,5"), "line 3: .* more values"),
        (CLEAN.replace(",", ";").replace("20.5", "1,020").replace("10.5", "990"), "line 3.*1,020"),
        (CLEAN[:-8], "line 5: .* cut short"),
        (CLEAN + "6,b,11,0\n", "line 6: .* another row"),
        (CLEAN.replace("6,", "5,").replace("10", "0").replace(",0.5", ",20.5"), "two times"),
        (CLEAN.replace("y_m", "y_m,height_in"), "unit of 'height_in'"),
        (CLEAN.replace("20.5", ""), "line 3: x_m is empty"),
        (CLEAN.replace("y_m", "y_m,width_m").replace("0,0\n", "0,0,-2\n"), "line 2: width_m"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_trace_names_the_file_and_the_cause(tmp_path, text, message):
    with pytest.raises(netsim.InputError, match=rf"t\]\.csv.*{message}"):
        trace(tmp_path, text)


def at(motion, track, time_s):
    return locate(motion.offsets, motion.samples, track, float(time_s))


def test_gzip_and_parquet(tmp_path):
    clean = trace(tmp_path, CLEAN).samples
    assert (trace(tmp_path, gzip.compress(CLEAN.encode()), "t.csv.gz").samples == clean).all()
    pl.read_csv(CLEAN.encode()).write_parquet(tmp_path / "t.parquet")
    assert (read_trace(Mobility(trace=tmp_path / "t.parquet")).samples == clean).all()
    with pytest.raises(netsim.InputError, match="cut short"):
        trace(tmp_path, gzip.compress(CLEAN.encode())[:-12], "t.csv.gz")
    with pytest.raises(netsim.InputError, match="cannot be read as a table"):
        trace(tmp_path, (tmp_path / "t.parquet").read_bytes()[:-20], "u.parquet")


def test_mapped_columns_and_units(tmp_path):
    text = "Zeit,Wagen,Ost,Nord,Kurs,Hoch\n1000,a,0,0,0.5,10\n3000,a,100,0,0.5,10\n"
    columns = {"time": "Zeit", "id": "Wagen", "x": "Ost", "y": "Nord", "height": "Hoch"}
    columns |= {"time_unit": "ms", "length_unit": "ft", "heading": "Kurs"}
    motion = trace(
        tmp_path, text, columns=columns | {"heading_unit": "rad", "heading_from": "north"}
    )
    assert at(motion, 0, 1) == approx((15.24, 0, math.pi / 2 - 0.5, 15.24))
    assert motion.size_m[0, 2] == 3.048
    front = trace(tmp_path, text, columns=columns | {"heading": "", "position": "front"})
    assert at(front, 0, 0)[:3] == approx((-2.5, 0, 0))
    with pytest.raises(netsim.InputError, match="how its headings are measured"):
        trace(tmp_path, text.replace("0.5", "40"), columns=columns)


@pytest.mark.parametrize(
    "times",
    [
        ("1597257836.25", "1597257838.25"),
        ("1597257836250", "1597257838250"),
        ("2020-08-12T18:43:59.5Z", "2020-08-12T20:44:01.5+02:00"),
        ("2020-08-12 23:59:59", "2020-08-13 00:00:01"),
        ("23:59:59", "1:00:00:01"),
    ],
)
def test_a_gps_log(tmp_path, times):
    # At 45 degrees north, 0.0001 degrees are 7.885 m east and 11.113 m north.
    rows = f"{times[0]},7,45,8,35.4,700\n{times[1]},7,45.0001,8.0001,35.4,700\n"
    motion = trace(tmp_path, "Timestamp,Vehicle ID,Lat,Lon,Heading,Height\n" + rows)
    assert motion.samples[1] == approx([2, 7.885, 11.113, math.radians(90 - 35.4)], abs=0.001)
    assert motion.size_m[0, 2] == 1.6  # the column is the altitude


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,id,x,y\n0,a,8,45\n1,a,8.0001,45\n", "metres or degrees"),
        ("time,id,x_m,y_m\n0,a,0,0\n100,a,2,0\n200,a,4,0\n", "may not be in seconds"),
        ("time,id,lat,lon\n0,a,145,8\n1,a,145,8\n", "line 2: .* a latitude"),
        ("time,id,x_m,y_m\n2020-02-30T10:00,a,0,0\n", "line 2: time must be"),
        ("time,id,x_m,y_m\n01/02/2020 10:00,a,0,0\n", "line 2: time must be"),
    ],
)
def test_what_cannot_be_told_is_asked(tmp_path, text, message):
    with pytest.raises(netsim.InputError, match=message):
        trace(tmp_path, text)


def test_speeds_tell_degrees_from_metres(tmp_path):
    text = "time_s,id,x,y,speed_kmh\n0,a,8,45,28.4\n1,a,8.0001,45,28.4\n"
    assert at(trace(tmp_path, text), 0, 1)[3] == approx(7.885, abs=0.001)
    assert at(trace(tmp_path, text.replace("8.0001", "16")), 0, 1)[3] == approx(8)
    assert at(trace(tmp_path, text, coordinates="metres"), 0, 1)[3] == approx(0.0001)


def test_compass_headings_in_the_plain_format_are_kept_but_pointed_out(tmp_path):
    motion = trace(tmp_path, "time_s,id,x_m,y_m,heading_deg\n0,a,0,0,90\n1,a,20,0,90\n")
    assert at(motion, 0, 0)[2] == math.pi / 2 and "heading_from" in motion.source.warnings[0]


def test_a_cached_trace_keeps_its_warnings_and_its_own_name(tmp_path, monkeypatch):
    monkeypatch.setenv("NETSIM_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr("netsim.mobility.sources._CACHED_BYTES", 0)
    for name in ("van", "van", "bus"):
        (path := tmp_path / f"{name}.csv").write_text(
            "time_s,x_m,y_m,heading_deg\n0,0,0,90\n1,20,0,90\n"
        )
        keys = {"mobility.trace": path, "mobility.columns.id": ""}
        motion = netsim.load_trajectories(netsim.load_scenario(overrides=keys))
        assert motion.names.tolist() == [name] and "heading_from" in motion.source.warnings[0]
    assert len(list((tmp_path / "cache" / "trajectories").iterdir())) == 2


def test_jumps_and_absences_start_new_tracks(tmp_path):
    places = [(0, 0), (1, 20), (2, 40), (3, 190), (4, 210), (5, 230), (60, 900), (61, 920)]
    text = "time_s,id,x_m,y_m\n" + "".join(f"{t},a,{x},0\n" for t, x in places)
    motion = trace(tmp_path, text)
    assert (motion.first_s.tolist(), motion.last_s.tolist()) == ([0, 3, 60], [2, 5, 61])
    assert motion.source.warnings == ("found 1 jumps; each ends a pair, and is no beam failure",)
    assert len(trace(tmp_path, text, max_gap_s=math.inf)) == 2


def test_people_and_trams_are_there_but_not_paired(tmp_path):
    rows = [
        f"{t},{name},{x},0,{name}\n"
        for t in (0, 1)
        for x, name in ((0, "car"), (30, "tram"), (60, "pedestrian"))
    ]
    motion = trace(tmp_path, "time_s,id,x_m,y_m,type\n" + "".join(rows))
    assert motion.kinds.tolist() == ["road", "person", "rail"]
    keys = {"mobility.trace": tmp_path / "[t].csv"}
    assert netsim.check_scenario("highway", keys).summary["pairs"]["formed"] == 0
    assert (
        netsim.check_scenario("highway", keys | {"links.kinds": ["road", "rail"]}).summary["pairs"][
            "formed"
        ]
        > 0
    )


NS2 = """# made by hand
$node_(1) set X_ 0.0
$ns_ at 14.0 "$node_(1) setdest 40 30 10"
$node_(1) set Y_ 0
$node_(1) set Z_ 0
$ns_ at 10.0 "$node_(1) setdest 100 0.0 1e1"
$ns_ at 10 "$god_ set-dist 0 1 1"
$node_(2) set X_ 5
$node_(2) set Y_ 5
$ns_ at 20 "$node_(2) set X_ 500"
$ns_ at 20 "$node_(2) set Y_ 600"
$ns_ at 22 "$node_(2) setdest 500 630 10"
"""


def test_an_ns2_file(tmp_path):
    motion = trace(tmp_path, NS2, "a.tcl")
    assert (motion.names.tolist(), motion.end_s) == (["1", "2", "2"], 15)
    # It is turned at 40 m of its 100, arrives 3 s later, and stays.
    expected = [(20, 0), (40, 10), (40, 30), (40, 30)]
    assert [at(motion, 0, it)[:2] for it in (2, 5, 7, 15)] == approx(np.array(expected))
    assert [at(motion, 1, 9)[:2], at(motion, 2, 11)[:2], at(motion, 2, 14)[:2]] == [
        (5, 5),
        (500, 600),
        (500, 620),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NS2[:-9], "line 12"),
        (NS2 + "exec touch ran\n", "line 13"),
        (NS2.replace("40 30 10", "40 [exec touch ran] 10"), "line 3"),
        (NS2.replace("40 30 10", "40 30 -1"), "line 3: .* negative"),
        (NS2.replace("$node_(1) set Y_ 0\n", ""), "never given"),
    ],
)
def test_a_bad_ns2_file_is_named_and_never_run(tmp_path, monkeypatch, text, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(netsim.InputError, match=message):
        trace(tmp_path, text, "a.tcl")
    assert not (tmp_path / "ran").exists()


def test_limits_are_refused_at_once(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(netsim.InputError, match="at most 100 GB"):
        netsim.run("highway", "ekf", overrides={"mobility.trace": tmp_path / "huge.csv"})
    (tmp_path / "huge.csv").unlink()
    with pytest.raises(netsim.InputError, match="a line holds at most"):
        trace(tmp_path, CLEAN + "x" * 10_000_000)


def drives(rng, count=4):
    """Straight lines at irregular times, in any order: {id: (start, velocity)}, and the rows."""
    truth = {
        f"v{it}": (rng.uniform(-2000, 2000, 2), rng.uniform(-20, 20, 2)) for it in range(count)
    }
    rows = [
        (time_s, name, *(start + time_s * velocity).round(6).tolist())
        for name, (start, velocity) in truth.items()
        for time_s in [0, *(np.arange(1, 30) + rng.uniform(-0.4, 0.4, 29)).round(3).tolist(), 30]
    ]
    return truth, [rows[it] for it in rng.permutation(len(rows))]


styles = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "commas": st.booleans(),
        "newline": st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
        "start": st.sampled_from(["", "\ufeff", "My drive\n\n"]),
        "cell": st.sampled_from(["{}", " {} ", '"{}"']),
        "case": st.sampled_from([str.lower, str.upper, str.title]),
        "order": st.permutations(range(4)),
        "block_bytes": st.sampled_from([1000, 10**6]),
    }
)


@settings(deadline=None, derandomize=True, max_examples=40)
@given(styles, st.integers(0, 999), st.floats(0, 10), st.floats(1, 15))
def test_no_style_or_window_changes_what_is_read(
    tmp_path_factory, style, seed, warmup_s, duration_s
):
    truth, rows = drives(np.random.default_rng(seed))
    commas = style["commas"] and (style["separator"] != "," or '"' in style["cell"])
    lines = [[style["case"](it) for it in ("time_s", "id", "x_m", "y_m")]]
    lines += [[str(it).replace(".", "," if commas else ".") for it in row] for row in rows]
    cells = [[style["cell"].format(line[it]) for it in style["order"]] for line in lines]
    text = style["start"] + "".join(style["separator"].join(it) + style["newline"] for it in cells)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "BLOCK_BYTES", style["block_bytes"])
        motion = trace(tmp_path_factory.mktemp("t"), text, duration_s=duration_s, warmup_s=warmup_s)
    assert motion.names.tolist() == list(truth) and motion.end_s == approx(30 - warmup_s)
    assert len(motion.samples) < 4 * 2 * (duration_s + 6)
    assert (motion.first_s <= 1e-6).all() and (motion.last_s >= duration_s - 1e-6).all()
    for track, (start, velocity) in enumerate(truth.values()):
        for time_s in (0, duration_s / 2, duration_s):
            assert at(motion, track, time_s)[:2] == approx(
                start + (warmup_s + time_s) * velocity, abs=1e-3
            )


FCD = """<fcd-export>
<timestep time="0"><vehicle id="a" x="1" y="2" angle="90" speed="9"/></timestep>
<timestep time="1"><vehicle id="a" x="10" y="2" angle="90" speed="9" type="bus"/></timestep>
</fcd-export>"""
GPS = """time,id,lat,lon,heading,speed_kmh
2020-08-12T18:43:59Z,7,45,8,0,40
2020-08-12T18:44:00Z,7,45.0001,8,0,40
"""
damage = st.tuples(
    st.integers(0, 10**4),
    st.integers(0, 12),
    st.one_of(
        st.binary(max_size=3),
        st.sampled_from([b"nan", b"-", b"1e999", b'"', b"\n", b",", b"9" * 20, b":", b"<"]),
    ),
)


@settings(deadline=None, derandomize=True, max_examples=400)
@given(st.sampled_from([CLEAN, NS2, FCD, GPS]), st.lists(damage, min_size=1, max_size=3))
def test_a_damaged_trace_is_refused_or_gives_sound_tracks(tmp_path_factory, text, wounds):
    content = text.encode()
    for place, length, filling in wounds:
        place %= len(content) + 1
        content = content[:place] + filling + content[place + length :]
    try:
        motion = trace(tmp_path_factory.getbasetemp(), content, "damaged", 20)
    except netsim.InputError as error:
        assert "damaged" in str(error)
    else:
        assert np.isfinite(motion.samples).all() and (motion.last_s > motion.first_s).all()


@pytest.mark.skipif(not DATA.exists(), reason="other people's sample files are not here")
def test_other_peoples_files_run():
    traces = [
        it for it in DATA.glob("trace-*/*") if it.name != "LICENSE" and ".rou." not in it.name
    ]
    sources = [("trace", it) for it in traces] + [("sumocfg", it) for it in DATA.rglob("*cfg")]
    for key, path in sources:
        results = netsim.run(
            "highway", "oracle", overrides={f"mobility.{key}": path, "duration_s": 8}
        )
        assert results.summary["simulated_s"] == 8
    assert len(sources) >= 13


GPS_AT_TIMES = "time,id,lat,lon\n{},a,48,8\n{},a,48.0002,8\n{},a,48.0004,8\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GPS_AT_TIMES.format("23:59:59", "00:00:00", "00:00:01"), "may cross midnight"),
        (
            GPS_AT_TIMES.format(140058, 140059, 140100) + "140101,a,48.0006,8\n",
            "may not be in seconds",
        ),
        (GPS_AT_TIMES.format(45443.5, 45443.500012, 45443.500023), "may not be in seconds"),
        (
            GPS_AT_TIMES.format(20240531140055, 20240531140056, 20240531140057),
            "line 2: write time as in",
        ),
        (CLEAN.replace("time_s", "frame"), "give frame_rate_hz"),
        ("time_s,id,x_m,y_m,width\n0,a,0,0,16\n1,a,9,0,16\n", "wider than it is long"),
        ("time_s,id,x_m,y_m,width,height\n0,a,0,0,4.6,2\n1,a,9,0,4.6,2\n", "wider than it is long"),
        ("time_s;id;x_m;y_m\n0;a;997;0,5\n1;a;1.004;0,5\n", "line 3: write x_m without points"),
    ],
)
def test_what_would_be_misread_is_refused(tmp_path, text, message):
    with pytest.raises(netsim.InputError, match=message):
        trace(tmp_path, text)


def test_frames_feet_dates_and_rows_without_a_fix(tmp_path):
    frames = "frame,id,X (feet),Y (feet)\n0,a,0,0\n25,a,100,0\n"
    assert at(trace(tmp_path, frames, columns={"frame_rate_hz": 25}), 0, 1)[3] == approx(30.48)
    times = ("2024-05-30,23:59:59", "2024-05-31,0:00:00", "2024-05-31,0:00:01")
    dated = "date," + GPS_AT_TIMES.format(*times)
    assert trace(tmp_path, dated).end_s == 2
    motion = trace(tmp_path, GPS_AT_TIMES.format(1, 2, 3) + "0,a,0,0\n")
    assert at(motion, 0, 2)[2:] == approx([math.pi / 2, 22.24], abs=0.01)


def test_nodes_from_sumos_exporter_are_there_only_while_they_drive(tmp_path):
    text = "".join(
        f"$node_({node}) set X_ 0\n$node_({node}) set Y_ 0\n"
        + "".join(
            f'$ns_ at {start + it} "$node_({node}) setdest {10 * it} 0 10"\n' for it in range(3)
        )
        for node, start in enumerate((0, 5))
    )
    motion = trace(tmp_path, text)
    assert (motion.first_s.tolist(), motion.last_s.tolist()) == ([0, 5], [2, 7])


@pytest.mark.parametrize("prefixes", [["person"], ["vehicle", "person"]])
def test_persons_in_sumos_tables_walk_unless_they_ride(tmp_path, prefixes):
    fields = ("id", "x", "y", "angle", "type")
    lines = [";".join(["timestep_time", *(f"{kind}_{it}" for kind in prefixes for it in fields)])]
    for time in range(3):
        lines.append(
            f"{time};car;{500 + 9 * time};0;90;DEFAULT_VEHTYPE" + ";" * 5 * (len(prefixes) - 1)
        )
        for row in (f"rider;{500 + 9 * time};0", f"walker;{500 + time};4"):
            lines.append(f"{time};{';' * 5 * (len(prefixes) - 1)}{row};90;DEFAULT_PEDTYPE")
    motion = trace(tmp_path, "\n".join(lines))
    assert dict(zip(motion.names, motion.kinds, strict=True)) == {"car": "road", "walker": "person"}
