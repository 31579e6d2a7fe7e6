"""The keys that say who is linked with whom."""

from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from netsim.scenario.section import LAX, Amount, Positive, Section, Unlimited

MAX_VEHICLE_LINKS = 16

# A trace's ids are often numbers.
_Name = Annotated[str, BeforeValidator(lambda it: str(it) if type(it) is int else it)]


class LinkKeys(Section):
    """Who is linked with whom."""

    kind: Literal["v2v", "v2i"]
    """Whether links join two vehicles, or a vehicle and a cell of the `sites`."""
    max_pairs: int = Field(ge=0, le=10_000)
    """The most links that exist at once. On gNB links, the most users."""
    min_distance_m: Amount
    """A pair forms no closer than this."""
    max_distance_m: Positive
    """A pair forms within this, and ends beyond it. Sites are measured within it."""
    end_when_closer: bool
    """Whether a pair also ends below `min_distance_m`."""
    mean_life_s: Unlimited
    """The mean of a link's exponential lifetime, or `inf` for no limit."""
    partner: Literal["random", "nearest", "chain"]
    """Whom a vehicle links to: any free one in range, the nearest, or those ahead and behind."""
    pairs: Annotated[tuple[Annotated[tuple[_Name, _Name], LAX], ...], LAX] = Field(
        max_length=10_000
    )
    """Fixed links, by their vehicles' names with the lead first. They replace `partner`."""
    max_per_vehicle: int = Field(ge=1, le=MAX_VEHICLE_LINKS)
    """The most links that one vehicle has with `random` or `nearest` partners."""
    lane_width_m: Positive
    """For `chain`: vehicles within half of this to either side count as in one lane."""
    min_length_m: Amount
    """Shorter vehicles have no radio, but still block."""
    kinds: Annotated[tuple[Literal["road", "person", "rail", "ship", "air"], ...], LAX]
    """Which of `road`, `person`, `rail`, `ship` and `air` have a radio."""
    top_k: int = Field(ge=1, le=256)
    """The K of the metric `top_k_accuracy`."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.min_distance_m >= self.max_distance_m:
            raise ValueError(
                f"min_distance_m ({self.min_distance_m:g}) must be below "
                f"max_distance_m ({self.max_distance_m:g})"
            )
        if self.kind == "v2i" and self.several:
            raise ValueError('pairs, chains and max_per_vehicle need kind = "v2v"')
        for pair, count in Counter(map(frozenset, self.pairs)).items():
            if count > 1 or len(pair) == 1:
                raise ValueError(f"pairs links {' and '.join(sorted(pair))} more than once")
        for name, count in Counter(it for pair in self.pairs for it in pair).items():
            if count > MAX_VEHICLE_LINKS:
                raise ValueError(f"pairs gives '{name}' more than {MAX_VEHICLE_LINKS} links")
        if len(self.pairs) > self.max_pairs:
            raise ValueError(f"pairs has more links than max_pairs ({self.max_pairs})")
        return self

    @property
    def standing(self) -> bool:
        """Whether links are chains or named, and so last."""
        return bool(self.pairs) or self.partner == "chain"

    @property
    def several(self) -> bool:
        """Whether a vehicle may have several links."""
        return self.standing or self.max_per_vehicle > 1
