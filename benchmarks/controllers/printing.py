"""The cells and rows of the tables that these scripts print."""


def interval(estimate, scale=1, decimals=2, sign=""):
    if (mean := estimate["mean"]) is None:
        return "unknown"
    half = estimate["ci95"][1] - mean
    return f"{scale * mean:{sign}.{decimals}f} ± {scale * half:.{decimals}f}"


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)
