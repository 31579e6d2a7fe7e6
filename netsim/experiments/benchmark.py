"""Runs controllers on the benchmark, as a sweep, and sets the built-ins' figures beside theirs."""

import json
from collections.abc import Sequence
from pathlib import Path

from netsim.core.errors import InputError
from netsim.core.folders import expand_home
from netsim.experiments.arguments import listed
from netsim.experiments.saving import FILES
from netsim.experiments.sweeps.sweeping import sweep
from netsim.io.output import claimed
from netsim.records import benchmark
from netsim.records.benchmark import BenchResults, figures_of, stored_figures
from netsim.scenario.loading import load_scenario


def bench(
    controllers: str | Sequence[str] | None = None,
    *,
    quick: bool = False,
    out: str | Path = "runs/bench",
    jobs: int = 1,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> BenchResults:
    """Run the benchmark: on 10 seeds, or with `quick` on the first 3.

    By default every built-in controller runs. Those that are not named keep their stored figures.
    As in a sweep, runs that `out` holds are kept unless stale, and one that fails stops no other.
    """
    if controllers is None:
        controllers = load_scenario(benchmark.SCENARIOS[0]).compare or ()
    names = [controllers] if callable(controllers) else listed(controllers)
    if not (names and all(isinstance(it, str | Path) for it in names)):
        raise InputError('name at least one controller, and a class as "file.py:Class"')
    seeds = benchmark.QUICK_SEEDS if quick else benchmark.SEEDS
    keys = {"name": "bench", "scenario": benchmark.SCENARIOS, "controllers": names, "seeds": seeds}

    with claimed(expand_home(out), (*FILES, benchmark.FILE), overwrite=None) as output:
        study = sweep(
            keys,
            output.folder,
            jobs=jobs,
            scheduler=scheduler,
            overwrite=overwrite,
            progress=progress,
        )
        figures = stored_figures(seeds)
        for it in study.failures:
            if it["controller"] in figures[it["scenario"]]:  # its stored figures would pass for new
                raise InputError("'{controller}' failed on {scenario}: {error}".format(**it))
        for point, compared in study.compared:
            for name, runs in compared.runs.items():
                figures[point["scenario"]][name] = figures_of(runs, compared.scenario)
        results = BenchResults(figures, seeds, list(map(str, names)), study.failures)
        text = json.dumps(results.summary, indent=1, allow_nan=False) + "\n"
        output.write(
            lambda draft: (draft / benchmark.FILE).write_text(text, "utf-8"), keep=output.present()
        )
    return results
