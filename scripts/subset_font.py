"""Rebuild the font of the table picture after adding Japanese wording. A test says when it is due.

python scripts/subset_font.py path/to/NotoSansCJK-Regular.ttc
"""

import string
import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

ENVS = Path(__file__).parent.parent / "envs"

painted = (source for source in ENVS.rglob("*.py") if source.stem != "prompt_guide")
# House roles' names may use Latin-1 and kana.
text = string.printable + "".join(map(chr, [*range(0xA1, 0x100), *range(0x3041, 0x3100)]))
text += "".join(source.read_text("utf-8") for source in painted)
font = TTFont(sys.argv[1], fontNumber=0, recalcTimestamp=False)
subsetter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, name_IDs=["*"]))
subsetter.populate(text=text)
subsetter.subset(font)
font.save(ENVS / "rendering" / "assets" / "table.otf")
