"""Tables for a paper, in Markdown and in LaTeX.

The LaTeX needs only booktabs, and is no float. It is a run of tabulars as wide as the line, which
fit one column of a two-column paper, and between which a page may break.
"""

import math
import re
import textwrap
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from netsim.reports.metric_tables import MetricTable

_SPECIAL = (
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # which would be read as options of a line's end
    | {"±": r"$\pm$", "\N{MICRO SIGN}": r"$\mu$", "≤": r"$\le$", "≥": r"$\ge$"}
    | {
        unicodedata.lookup(f"GREEK {case} LETTER {name.replace('ambda', 'amda')}"): f"$\\{name}$"
        for case, names in (
            ("SMALL", "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi"),
            ("SMALL", "pi rho sigma tau upsilon phi chi psi omega"),
            ("CAPITAL", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"),
        )
        for name in names.split()
    }
)
# Letters and signs that pdfLaTeX sets without any package.
_PLAIN = re.compile("[ -~À-ÏÑ-Ýß-ïñ-ýÿ°ĆćČčĞğİŁłŃńŐőŒœŘřŚśŞşŠšŰűŹ-ž\u2013\u2014\u2018\u2019…]")
# Any other is itself in XeLaTeX and LuaLaTeX, and its code in pdfLaTeX, which it would stop.
_RARE = r"\providecommand{\netsimchar}[2]{\ifdefined\Umathchar#1\else{[}U+#2{]}\fi}"
_COLUMN_PT, _NUMBERS_PT, _GAP_PT = 252, 195, 6  # IEEEtran's column, and what numbers may take
_CHARS_PT = {".": 1.8, " ": 1.8, "i": 2, "l": 2, "t": 2, "±": 6.3, "+": 6.3, "-": 6.3}  # scriptsize
_MOST_LINES, _MOST_KEYS = 36, 30  # of one tabular, and of one of its cells
_STACK = r"\begin{tabular}[b]{@{}r@{}}%s\end{tabular}"
_TITLE = (
    r"{\rlap{\parbox[t]{\linewidth}{\raggedright\emph{%s}\strut}}} \\"  # which widens no column
)
_LONGEST_VALUE = 600  # in characters, as a list of sites can outgrow a page


def markdown(tables: Sequence[MetricTable], notes: Sequence[str]) -> str:
    parts = [
        f"**{_markdown(it.title)}**\n\n{markdown_table([it.headings, *it.rows], it.labels)}"
        for it in tables
    ]
    return "\n".join([*parts, *(f"{_markdown(it)}\n" for it in notes)])


def parameters_markdown(values: Mapping[str, str]) -> str:
    return markdown_table([("Key", "Value"), *values.items()], 2)


def latex(tables: Sequence[MetricTable], notes: Sequence[str]) -> str:
    """Of a table, and of its paired differences if there are any."""
    return _document([*_tabulars(tables), rf"\noindent {escaped(' '.join(notes))}"])


def parameters_latex(values: Mapping[str, str]) -> str:
    """A row for each section of the scenario."""
    sections: dict[str, list[str]] = {}
    for key, value in values.items():
        section, _, name = key.partition(".") if "." in key else ("", "", key)
        cut = "…" * (len(value) > _LONGEST_VALUE)
        sections.setdefault(section, []).append(
            f"{name} = {value[:_LONGEST_VALUE]}{cut}".replace('"', "")
        )
    rows = [
        rf"{escaped(section)} & \raggedright {escaped(', '.join(words[at : at + _MOST_KEYS]))}"
        for section, words in sections.items()
        for at in range(0, len(words), _MOST_KEYS)
    ]
    columns = r"p{0.16\linewidth}@{\extracolsep{\fill}}p{0.83\linewidth}"
    lines = [[rf"{it}\tabularnewline"] for it in rows]
    lines[0].insert(0, r"\toprule")
    lines[-1].append(r"\bottomrule")
    return _document([_tabular(columns, it) for it in lines], gap_pt=1)


def escaped(text: str) -> str:
    """A user's words as LaTeX. A long one may break after a sign, or after every tenth letter."""
    words = []
    for word in unicodedata.normalize("NFC", text).split():
        pieces = re.findall(r".{0,9}?[_./:,]|.{1,10}", word) if len(word) > 14 else [word]
        words.append(r"\allowbreak{}".join("".join(map(_escaped_char, it)) for it in pieces))
    return " ".join(words)


def _escaped_char(char: str) -> str:
    if char in _SPECIAL or _PLAIN.match(char):
        return _SPECIAL.get(char, char)
    return rf"\netsimchar{{{char * char.isprintable()}}}{{{ord(char):04X}}}\allowbreak{{}}"


def _document(parts: Sequence[str], gap_pt: int = 4) -> str:
    body = f"\\par\\vspace{{{gap_pt}pt}}\n".join(f"{it}\n" for it in parts)
    start = ["% Needs \\usepackage{booktabs}.", *[_RARE] * ("\\netsimchar" in body)]
    return "\n".join([*start, r"{\par\scriptsize\raggedright", body + r"\par}", ""])


def _tabular(columns: str, lines: Sequence[str]) -> str:
    begin = rf"\noindent\begin{{tabular*}}{{\linewidth}}{{@{{}}{columns}@{{}}}}"
    return "\n".join([begin, *lines, r"\end{tabular*}"])


def _tabulars(tables: Sequence[MetricTable]) -> Iterator[str]:
    """As many columns at a time as fit. Under each point's values are its paired differences."""
    headings = [_stacked(it.stacked) for one in tables[:1] for it in one.columns.values()]
    blocks = _blocks(tables)
    rows = [row for _, own in blocks for row in own]
    for places, numbers_pt in _column_groups(headings, rows):
        name_pt = _COLUMN_PT - numbers_pt
        columns = rf"p{{{name_pt / _COLUMN_PT:.2f}\linewidth}}@{{\extracolsep{{\fill}}}}"
        columns += "r@{}" * (len(places) - 1) + "r"
        across = rf"\multicolumn{{{len(places) + 1}}}{{@{{}}l@{{}}}}"
        stacks = [r"\\".join(map(escaped, headings[it])) for it in places]
        heading = " & ".join(["Controller", *(_STACK % it for it in stacks)])
        pages: list[list[str]] = []
        used = _MOST_LINES
        for title, own in blocks:
            for place, (name, *numbers) in enumerate(own):
                if fresh := used >= _MOST_LINES:
                    pages.append([r"\toprule", heading + r" \\"])
                    used = 0
                if fresh or not place:
                    pages[-1].append(r"\midrule")
                    if title:
                        pages[-1].append(across + _TITLE % escaped(title))
                    used += 1 + _lines(title, _COLUMN_PT)
                cells = [rf"\raggedright {escaped(name)}", *(_number(numbers[it]) for it in places)]
                pages[-1].append(" & ".join(cells) + r" \\")
                used += _lines(name, name_pt)
        yield from (_tabular(columns, [*it, r"\bottomrule"]) for it in pages)


def _blocks(tables: Sequence[MetricTable]) -> list[tuple[str, list[list[str]]]]:
    """Rows of a name and its numbers, under a title for each point and for its differences."""
    points: dict[str, dict[str, list[list[str]]]] = {}
    for table in tables:
        for row in table.rows:
            where = ", ".join(map(" = ".join, zip(table.keys, row, strict=False)))
            less = f"Paired difference from {table.baseline}" * table.paired
            title = "; ".join(filter(None, [where, less]))
            points.setdefault(where, {}).setdefault(title, []).append(row[table.labels - 1 :])
    return [block for it in points.values() for block in it.items()]


def _stacked(heading: str) -> list[str]:
    return [it for line in heading.split("\n") for it in textwrap.wrap(line.replace("_", " "), 12)]


def _width_pt(text: str) -> float:
    """About, in Times. A character that pdfLaTeX lacks takes the room of its code."""
    return sum(_CHARS_PT.get(it, 3.5 if it in _SPECIAL or _PLAIN.match(it) else 32) for it in text)


def _lines(text: str, width_pt: float) -> int:
    return math.ceil(_width_pt(text) / width_pt)


def _column_groups(
    headings: list[list[str]], rows: list[list[str]]
) -> list[tuple[list[int], float]]:
    """Each group's columns, and their width in points. The groups are as few and even as fit."""
    widths_pt = [
        min(max(map(_width_pt, [*heading, *(row[place] for row in rows)])) + _GAP_PT, _NUMBERS_PT)
        for place, heading in enumerate(headings, 1)
    ]
    for count in range(1, len(headings) + 1):
        groups = [it.tolist() for it in np.array_split(range(len(headings)), count)]
        found = [(it, sum(widths_pt[place] for place in it)) for it in groups]
        if all(it <= _NUMBERS_PT for _, it in found):
            return found
    return []


def _number(text: str) -> str:
    signed = re.sub(r"^([+-])", r"$\1$", text)
    return signed.replace("±", _SPECIAL["±"])


def markdown_table(rows: Sequence[Sequence[str]], labels: int) -> str:
    """The first `labels` columns are words, and the rest numbers."""
    lines = [[_markdown(it) for it in row] for row in rows]
    lines.insert(1, ["---"] * labels + ["--:"] * (len(rows[0]) - labels))
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", " ".join(text.split()))
