"""The bundled example site: a register of invented springs whose search lists at most 100 matches."""

from .server import serving

SEEDS = ("limestone",)

__all__ = ["SEEDS", "serving"]
