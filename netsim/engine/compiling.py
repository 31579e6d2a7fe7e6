"""The first run's compiling, of which the slots' kernel is a third."""

import simpy

from netsim.controllers.interface import Wake
from netsim.core.compiled import compile_ahead, is_cached
from netsim.protocol.chunks import empty_state
from netsim.protocol.links import Links
from netsim.protocol.slots import run_slots
from netsim.world.world import World


def must_compile() -> bool:
    return not is_cached(run_slots)


def compile_slots_first(world: World) -> bool:
    """Whether this process did it. Others that start with it compile the world meanwhile."""
    if not must_compile():
        return False
    links = Links(simpy.Environment(), world, Wake.NEVER, trace=False)
    return compile_ahead(run_slots, empty_state(links), 0, 0)
