"""The V2V reproduction, for a terminal."""

from collections.abc import Mapping
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from netsim.papers.v2v.trials import OWN_SETTING
from netsim.reports.columns import HEADLINE, estimate_text
from netsim.reports.terminal import plain_table

Summary = Mapping[str, Any]

METRICS = ("spectral_efficiency_bps_hz", "tracking_accuracy")
NAMES = {
    "itd3": "ITD3, as the paper",
    "ekf": "EKF",
    "ippo": "IPPO",
    "ours": "Our ITD3 preset",
    "exploring": "ITD3, exploring",
    "eq14": "Eq. 14 for eq. 16",
    "eq15": "Eq. 15 for eq. 17",
    "no-gru": "No GRU",
    "exhaustive": "5G sweep",
    "any-beams": "ITD3",
}


def tests(summary: Summary, part: str, **keys: Any) -> list[dict[str, Any]]:
    return [it for it in summary["tests"] if it["part"] == part and keys.items() <= it.items()]


def v2v_report(summary: Summary) -> RenderableType:
    parts: list[RenderableType] = []
    for key, title, rows in (
        ("carrier_ghz", "GHz", tests(summary, "grid", **OWN_SETTING)),
        ("error_m", "Error, m", tests(summary, "errors")),
        ("", "", tests(summary, "ablations")),
    ):
        headings = [text for it in METRICS for text in (HEADLINE[it].stacked, "Less the\nfirst's")]
        lines = [
            [NAMES[row["controller"]], str(row.get(key, ""))]
            + [
                text
                for it in METRICS
                for text in (
                    estimate_text(row[it], HEADLINE[it]),
                    estimate_text(row[it]["diff"], HEADLINE[it], signed=True),
                )
            ]
            for row in rows
        ]
        parts += [plain_table(["", title, *headings], lines)] * bool(lines)
    latency = "alignment_latency_p50_ms"
    lines = [
        [
            NAMES[it["controller"]],
            str(it["beams"]),
            estimate_text(it[latency], HEADLINE[latency]),
            f"{it['computing_us']:.1f}",
        ]
        for it in tests(summary, "beams")
    ]
    parts.append(plain_table(["", "Beams", HEADLINE[latency].stacked, "Computing\nµs"], lines))
    for name, error_m in summary["crossover_error_m"].items():
        when = f"from an error of {error_m:.2g} m" if error_m else "at no error that was tried"
        parts.append(Text(f"{NAMES[name]}: carries more than the EKF {when}"))
    for name, ours in summary["hurst"]["ours"].items():
        paper = summary["hurst"]["paper"][name]
        parts.append(Text(f"Hurst exponent of {name}: {ours:.2f}; the paper has {paper}"))
    return Group(*parts)
