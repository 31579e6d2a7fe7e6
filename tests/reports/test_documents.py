"""The tables for a paper."""

import re
import shutil
import subprocess

import pytest

from netsim.reports import columns, documents
from netsim.reports.metric_tables import (
    MetricTable,
    notes_on,
    runs_note,
    tables_of,
)

ODD = "Ñandú λ=0.5 Δθ 波束 ≈ → ß þ 😀 a_b%#&$~^\\{x}[y] " + "very_long_" * 6


def compiled(folder, document_class, body):
    """What LaTeX complains of."""
    needed = [f"{document_class}.cls", "booktabs.sty"]
    if not shutil.which("pdflatex") or subprocess.call(["kpsewhich", *needed]):
        pytest.skip(f"needs pdflatex, {' and '.join(needed)}")
    preamble = rf"\documentclass{{{document_class}}}\usepackage{{booktabs}}"
    (folder / "paper.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    log = subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout
    assert b"Output written" in log
    return re.findall(rb"^(?:!|Overfull|.*too large|Missing char).*", log, re.M)


@pytest.mark.parametrize("document_class", ["article", "IEEEtran"])
def test_the_tables_compile_and_fit(tmp_path, document_class, made_up, roadside, study, street):
    def written(name, points):
        made = made_up(points, "alignment_latency_p50_ms")
        tables = [it for it in tables_of(made) if it.name == "beams"]
        notes = [runs_note(made), *notes_on(made, tables)]
        (tmp_path / name).write_text(documents.latex(tables, notes), "utf-8")
        return tmp_path / name

    names = ("exhaustive", "exhaustive-5ms", "hierarchical", "ekf", "itd3", "fusion", "oracle")
    names += ("exhaustive-csi", "climber", "mine")
    usual = {it: [900, 80, 50 * len(it)] for it in names}
    floats = [written("usual.tex", {1: usual})]
    floats += [*roadside[1].glob("tables/*.tex"), *street[1].glob("tables/*.tex")]
    odd = {f"{ODD} {it}": usual | {ODD: [0, 1, 0]} for it in range(3)}
    long = [written("long.tex", odd), *study[1].glob("tables/*.tex")]
    body = [rf"\begin{{table}}\caption{{A}}\input{{{it}}}\end{{table}}\clearpage" for it in floats]
    body += [rf"\input{{{it}}}" for it in long]
    assert compiled(tmp_path, document_class, "\n".join(body)) == []


def test_they_hold_their_notes_and_paired_differences(made_up, street):
    study = made_up({1: {"a": [0.5, 0.6], "b": [0.4, 0.5]}})
    assert r"b & $-$10.0$\pm$0.0 &" in documents.latex(tables_of(study)[::2], [])
    for kind in ("tex", "md"):
        text = (street[1] / "tables" / f"results.{kind}").read_text("utf-8")
        for words in ("aired difference from exhaustive", "1 s a run; seed 1", "unknown: too few"):
            assert words in text


def test_names_stay_text_in_documents():
    table = MetricTable("", "T", [], {"x": columns.column_of("x")}, [["a_b|<i>&\n%\\", "1±2"]])
    assert r"| a\_b\|\<i\>\& %\\ | 1±2 |" in documents.markdown([table], []).splitlines()
    row = r"a\_b\textbar{}\textless{}i\textgreater{}\& \%\textbackslash{} & 1$\pm$2 \\"
    assert row in documents.latex([table], [])
    assert (
        documents.escaped("λ Ω é 波") == r"$\lambda$ $\Omega$ é \netsimchar{波}{6CE2}\allowbreak{}"
    )
