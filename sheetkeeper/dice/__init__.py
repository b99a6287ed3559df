"""Dice in the notation of RPG Dice Roller: rolling, `@name` values and exact odds."""

from .chances import Odds, odds
from .errors import DiceError
from .filling import fill, names
from .result import Die, Roll, roll
from .source import Source, read_faces

__all__ = ["DiceError", "Die", "Odds", "Roll", "Source", "fill", "names", "odds", "read_faces", "roll"]
