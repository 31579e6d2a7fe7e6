"""`reproduce transfer`: the paper's experiment over many drawn sites, and the same in a city."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from netsim.core.defaults import DQN_STEPS, WATTS
from netsim.core.errors import InputError
from netsim.experiments.sites import require_count, require_watts
from netsim.experiments.workers import run_tasks
from netsim.learning.policies.dqn_settings import dqn_options
from netsim.papers.reproduction import Reproduction, files_of
from netsim.papers.transfer.city import city_study
from netsim.papers.transfer.races import learners_of, run_races
from netsim.papers.transfer.room import room_study
from netsim.papers.transfer.sites import paper_site, street_sites
from netsim.papers.transfer.summaries import median
from netsim.transfer.adapting import SiteModel, train_fully
from netsim.transfer.sites import TransferSite

ROOMS, MOST_CELLS, QUICK_SITES = 100, 60, 4
_FEWEST_SITES = 3
FILES = files_of(("figure4", "figure5", "figure6", "map", "sequence"))


def reproduce_transfer(
    *,
    quick: bool = False,
    city: str | Path | None = None,
    sites: int | None = None,
    preset: str = "default",
    seed: int = 1,
    jobs: int = 1,
    watts: float = WATTS,
    progress: bool = False,
) -> Reproduction:
    """Repeat the experiments of the transfer paper, as medians over drawn sites.

    Args:
        quick: Run a short form.
        city: A SUMO configuration, to draw lamp-post cells among its buildings instead.
        sites: How many to draw. The default is 100 rooms, or as many cells as the city holds, up
            to 60. If `quick`, it is 4.
        preset: A set of the DQN's settings, such as "paper".
        seed: For the sites and the learners.
        jobs: How many processes to use.
        watts: The power at which CPU time is turned into an estimate of energy.
        progress: Whether to show progress on the terminal.

    Returns:
        A reproduction, with its `summary` and `figures`.
    """
    fewest = _FEWEST_SITES if sites is None else sites
    if sites is None:
        sites = QUICK_SITES if quick else ROOMS if city is None else MOST_CELLS
    require_count("jobs", jobs)
    require_watts(watts)
    if not (_FEWEST_SITES <= sites <= 1000 and 0 <= seed < 2**30):
        raise InputError(
            f"sites is a count from 3 to 1,000 and seed from 0, not {sites} and {seed}"
        )
    dqn_options(preset, None)

    if city is None:
        drawn = [paper_site(seed + index) for index in range(sites)]
    else:
        drawn = street_sites(Path(city).absolute(), sites, seed, fewest)
    learners = learners_of(preset, len(drawn[0].codebook), DQN_STEPS // 4 if quick else DQN_STEPS)
    each = partial(run_tasks, jobs=jobs, progress=progress, status="Learning")
    donors = each(partial(_train, learners.donor, learners.steps), drawn)

    def train(options: Mapping[str, Any]) -> list[SiteModel]:
        changed = {**learners.donor, **options}
        return each(partial(_train, changed, learners.steps), drawn) if options else donors

    study = room_study if city is None else city_study
    found, figures = study(drawn, train, partial(each, partial(run_races, learners)), seed)

    costs = [it.training.cost for it in donors]
    found["donor_training"] = {
        key: median(getattr(it, key) for it in costs) for key in ("macs", "cpu_s")
    }
    for cost in (
        found["donor_training"],
        *(it for by in found["races"].values() for it in by.values()),
    ):
        cost["energy_j"] = cost["cpu_s"] * watts
    head = {"format": 1, "versions": {"netsim": version("netsim-beam"), "torch": version("torch")}}
    summary = head | {"sites": len(drawn), "seed": seed, "preset": preset, "watts": watts} | found
    return Reproduction(summary, figures)


def _train(
    options: Mapping[str, Any], steps: int, site: TransferSite, advance: Callable[[float], None]
) -> SiteModel:
    outcome = train_fully(site, options, steps)
    advance(1)
    return outcome
