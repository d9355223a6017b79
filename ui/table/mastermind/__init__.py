"""Who Is the Mastermind? on the table."""

from hiddenroles.ui.table.mastermind.board import MastermindBoard
from hiddenroles.ui.table.mastermind.explaining import truths
from hiddenroles.ui.table.mastermind.guide import guide as _guide
from hiddenroles.ui.table.mastermind.moves import ask
from hiddenroles.ui.table.parts import TableParts

PARTS = TableParts(MastermindBoard, ask, _guide, truths=truths)
