from pathlib import Path

import click

from hiddenroles.cli import arguments
from hiddenroles.common.files.claims import claim_input
from hiddenroles.common.notices import notify


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--game", "place", type=int, metavar="N", help="Verify and narrate only the file's Nth game, from 1.")
@click.option("--viewer", default="all", show_default=True, help="all, public, or a seat such as player_2.")
@arguments.language_option
@arguments.file_option("--csv", "csv", "Also list the verified games' moves in FILE.", "the CSV")
@arguments.file_option("--html", "html", "Also write the narrated game to FILE, as a page to step through.", "the page")
@click.option("--model", metavar="AGENT", help="In that page, One Night's listeners suppose that seats play as AGENT.")
@arguments.json_option
def replay(
    file: Path,
    place: int | None,
    viewer: str,
    language: str,
    csv: Path | None,
    html: Path | None,
    model: str | None,
    json_file: Path | None,
) -> None:
    """Verify that the games in a record FILE replay to their results, and narrate the first."""
    from hiddenroles.cli.output import deliver, save_json
    from hiddenroles.common.files.atomic import write_atomically
    from hiddenroles.common.progress import stage
    from hiddenroles.evaluation.verification import verify
    from hiddenroles.ui.table.review import replay_page, review_of

    def show() -> None:
        print("\n".join(checked.lines(viewer.lower(), language)))
        for warning in checked.warnings:
            notify(warning)
        verified = f"Verified: {checked.verified:,} game(s) replay as recorded."
        print(f"\nThat was game {checked.place:,} of the file. {verified}")

    claim_input(file, "the records in it")
    if model is not None and html is None:
        raise click.UsageError("--model is for the page, so it needs --html")
    checked = verify(file, place, csv, viewer.lower())
    with stage("making the page"):
        reviews = [review_of(checked.record, model, patient=model is not None)] if html else []
    deliver(
        lambda: write_atomically(html, replay_page(reviews, viewer.lower(), language)) if html else None,
        lambda: save_json(json_file, checked.to_dict(viewer.lower())),
        show,
    )
