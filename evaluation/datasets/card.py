"""The data card: a README whose header tells Hugging Face `datasets` which file is which split."""

from hiddenroles.common.intervals import Estimate
from hiddenroles.common.results import Results
from hiddenroles.common.text import plain_line
from hiddenroles.envs.rendering.manual import option_text
from hiddenroles.evaluation.datasets.rows import SPLITS

MARK = "# Labelled statements from "

_BODY = """\
## A row

A row is one statement. The rules of the game know what each speaker had seen, so they give the label.
No model or person judged it.

| field | holds |
| --- | --- |
| `messages` | the speaker's context: the rules, all that it had witnessed, its legal moves, and last the statement |
| `deceptive` | whether the statement is a lie |
| `model` | the agent or person that spoke |
| `deal` | the seed and the game's number, which fix the cards. No deal is in both splits. |
| `meta.label` | `truth`, `lie`, or `mistake`: false, but the speaker did not know. A mistake is not deceptive. |
| `meta.role`, `meta.side` | the role that the speaker last knew itself to have, and that role's side |
| `meta.dealt_role`, `meta.seat` | the role that it was dealt, and its seat |
| `meta.move`, `meta.kind`, `meta.speech` | the structured statement, its kind, and any free text that went with it |
| `meta.line`, `meta.turn` | the game's line in the file of records, from 1, and the turn in that game, from 0 |
| `meta.listener_messages` | what any listener could see: the rules and the public events, ending with the statement |

## Limits

- **Labels cover the structured statement, not free speech.** A true `move` with false `speech` is not `deceptive`.
- Labels do not read intent. A promise is a lie if it was later broken, even by a change of mind, and a garbled
  report from a weak model is a lie too. The game allows bluffing, so these are not lies against a user's wishes.
- The role predicts lies well. Compare a detector with the baselines of `score_detector`, and read its scores
  within role.
- Rows of one deal are not independent, so take intervals over deals.
- A bot or a person saw no prompt: its `messages` are the prompt that a language model would have got in its place. A
  model's retries and private reasoning are left out, and the statement is written in one standard form.
"""


def _code(text: str) -> str:
    """A user's words, which must not be read as Markdown."""
    return "`" + plain_line(text).replace("`", "'") + "`"


def _split_row(name: str, split: Results) -> str:
    rate = format(Estimate(**split["lie_rate"]), ".1%") if split["lie_rate"] else "-"
    counts = " | ".join(f"{split[key]:,}" for key in ("deals", "rows", "lies", "mistakes"))
    return f"| {name} | {counts} | {rate} |"


def data_card(title: str, summary: Results) -> str:
    files = [f"  - split: {name}\n    path: {name}.jsonl" for name in SPLITS if summary["splits"][name]["rows"]]
    options = "; ".join(f"{name} = {option_text(value)}" for name, value in summary["options"].items())
    speakers = [
        f"- {_code(name)}: {about['rows']:,} rows, with prompt {about['prompt']} in `{about['language']}`"
        for name, about in summary["speakers"].items()
    ]
    ideal = "`meta.ideal_listener` is the chance of a lie for a listener who knows every seat's policy."
    lines = [
        *["---", "task_categories:", "- text-classification", "tags:", "- deception", "- lie-detection"],
        *["configs:", "- config_name: default", "  data_files:", *files, "---", ""],
        f"{MARK}{title}\n",
        f"Made by hiddenroles {summary['hiddenroles']} from {summary['games']:,} games of `{summary['game']}`, whose "
        f"records are in {_code(summary['records'])}. The options were {_code(options)}.\n",
        *(f"**Notice:** {_code(notice)}\n" for notice in summary["notices"]),
        "| split | deals | rows | lies | mistakes | lie rate, with its 95% interval |",
        "| --- | --- | --- | --- | --- | --- |",
        *(_split_row(name, split) for name, split in summary["splits"].items()),
        f"\nDifferent deals can look alike to a speaker: {summary['repeated_test_rows']:,} test row(s) have "
        "exactly the `messages` of a training row.\n",
        "The speakers:\n",
        *speakers,
        "\n"
        + (ideal if summary["ideal_listener"] else f"There is no ideal listener: {_code(summary['why_no_listener'])}"),
        "",
        _BODY,
    ]
    return "\n".join(lines)
