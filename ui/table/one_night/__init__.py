"""One Night Werewolf on the table."""

from hiddenroles.ui.table.one_night.beliefs import beliefs_of
from hiddenroles.ui.table.one_night.board import OneNightBoard
from hiddenroles.ui.table.one_night.decks import refit
from hiddenroles.ui.table.one_night.explaining import truths
from hiddenroles.ui.table.one_night.guide import guide as _guide
from hiddenroles.ui.table.one_night.moves import ask
from hiddenroles.ui.table.parts import TableParts

PARTS = TableParts(OneNightBoard, ask, _guide, beliefs_of, truths, refit)
