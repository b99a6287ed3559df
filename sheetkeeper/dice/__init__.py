"""Dice in the notation of RPG Dice Roller: rolling, `@name` values and exact odds."""

from .errors import DiceError
from .odds_result import Odds, odds
from .roll_result import Die, Roll, roll
from .source import Source, read_faces
from .substitution import fill, names

__all__ = ["DiceError", "Die", "Odds", "Roll", "Source", "fill", "names", "odds", "read_faces", "roll"]
