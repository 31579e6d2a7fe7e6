"""What is there to run."""

import inspect

from netsim.registry import BUILT_IN, controller_names
from netsim.scenario.loading import bundled_scenarios


def available() -> dict[str, dict[str, str]]:
    """The bundled scenarios and the installed controllers, each with a line about it."""
    return {
        "scenarios": {
            name: path.read_text("utf-8").splitlines()[0].removeprefix("# ")
            for name, path in bundled_scenarios().items()
        },
        "controllers": {
            name: (inspect.getdoc(BUILT_IN[name]) or "").splitlines()[0]
            if name in BUILT_IN
            else "Installed by another package."
            for name in controller_names()
        },
    }
