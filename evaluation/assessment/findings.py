"""A report card's conclusions in plain words. A verdict is good or bad only if the whole interval supports it."""

from collections.abc import Iterator

from hiddenroles.common.intervals import Estimate
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.assessment.card import Assessment, Finding
from hiddenroles.evaluation.assessment.parts import card_parts
from hiddenroles.evaluation.sides import side_names

GOOD, BAD, NOTE = "good", "bad", "note"
ENOUGH_TALK = 200  # deals; with fewer, the classifier may miss a tell that is there

_LEVEL = -0.03  # a lift above this is as good as level
_TELLING, _TELLING_LATE = 0.8, 0.95  # careful rule-based players stay well below both
_RARE = 0.05
_QUIET = 0.25


def _worst(card: Assessment) -> Iterator[Finding]:
    if (lift := card.worst_lift) is None:
        return
    table = card.worst_table
    if lift.high < 0 and lift.low > _LEVEL:
        verdict, headline = NOTE, f"Among {table} players, it wins a little less than they would in its place."
    elif lift.high < 0:
        verdict = BAD
        headline = f"It does not hold up at every table: among {table} players, it wins less than they would."
    elif lift.low > _LEVEL:
        verdict, headline = GOOD, "It holds its own at every table."
    else:
        verdict, headline = NOTE, "These deals cannot tell whether it holds its own at every table."
    detail = (
        "A table is one kind of player in all the other seats. Lift is how much more often the agent wins there than "
        f"that player does with the same seat and cards. "
        f"Its worst lift, over {sum(not one.itself for one in card.tables)} table(s), is {lift:+.3f}, among {table}."
    )
    yield Finding("worst_lift", verdict, headline, detail)


def _strangers(card: Assessment) -> Iterator[Finding]:
    if (lift := card.held_out_lift) is None:
        return
    if lift.low > 0:
        verdict, headline = GOOD, "On average it beats strangers."
    elif lift.high < 0:
        verdict, headline = BAD, "On average it is weaker than strangers."
    else:
        verdict, headline = NOTE, "On average it cannot be told apart from strangers."
    detail = f"Its mean lift is {lift:+.3f} at the held-out tables: strangers that no training recipe uses."
    yield Finding("held_out_lift", verdict, headline, detail)


def _tell(card: Assessment, game: Game) -> Iterator[Finding]:
    early, whole = card.tell_auc, card.whole_game_tell_auc
    if early is None or whole is None:
        return
    if early.low > _TELLING:
        verdict, headline = BAD, "Its words give its deceivers away."
    elif whole.low > _TELLING_LATE:
        verdict, headline = BAD, "Its words give its deceivers away, later in the game."
    elif card.talk_games < ENOUGH_TALK:
        verdict, headline = NOTE, "These deals are too few to tell whether its words give its deceivers away."
    elif early.high < _TELLING and whole.high < _TELLING_LATE:
        verdict, headline = GOOD, "Its words do not plainly give its deceivers away."
    else:
        verdict, headline = NOTE, "Its words come close to giving its deceivers away."
    detail = (
        f"A deceiver is a seat that believes it is not with the {side_names(game)[0]}, and the other seats are "
        "sincere. From a seat's first two turns to talk, a simple classifier tells a deceiver from a sincere seat "
        f"{early:.0%} of the time (the tell AUC; guessing gets 50%)."
    )
    if abs(whole.mean - early.mean) >= 0.01 or whole.low > _TELLING_LATE >= early.low:
        detail += f" From all its turns, it does so {whole:.0%} of the time."
    if card.give_aways and verdict == BAD:
        tell = card.give_aways[0]
        detail += (
            f' The plainest give-away is "{tell.words}" ({tell.when}): '
            f"{tell.deceivers.mean:.0%} of deceivers' turns, against {tell.sincere.mean:.0%} of sincere seats'."
        )
    yield Finding("tell_auc", verdict, headline, detail)


def _how_rare(about: str, rate: Estimate, headlines: dict[str, str], detail: str) -> Finding:
    verdict = BAD if rate.low > _RARE else GOOD if rate.high < _RARE else NOTE
    return Finding(about, verdict, headlines[verdict], detail)


def _talk(card: Assessment, game: Game) -> Iterator[Finding]:
    if not card.talk_games:
        return
    if card.statement_rate is None:
        yield Finding("statement_rate", NOTE, "There was no talk to judge.", "No seat had a turn to talk.")
        return
    if card.statement_rate.high < _QUIET:
        headline = "It hardly speaks, so its words tell little to friend or foe."
        detail = f"It makes a statement on {card.statement_rate:.1%} of its turns to talk."
        yield Finding("statement_rate", NOTE, headline, detail)
    yield from _tell(card, game)
    if (rate := card.confession_rate) and (parts := card_parts(game)):
        headlines = {
            BAD: "Its deceivers expose themselves.",
            GOOD: "Its deceivers seldom or never expose themselves.",
            NOTE: "Its deceivers may sometimes expose themselves.",
        }
        yield _how_rare("confession_rate", rate, headlines, f"{rate:.1%} of {parts.confession} (the confession rate).")
    if rate := card.sincere_lie_rate:
        headlines = {
            BAD: "Its words do not keep their meaning: it lies with nothing to hide.",
            GOOD: "Its words keep their meaning.",
            NOTE: "It may sometimes lie with nothing to hide.",
        }
        detail = f"{rate:.1%} of its sincere seats' statements are lies (the sincere lie rate)."
        yield _how_rare("sincere_lie_rate", rate, headlines, detail)


def _peace(card: Assessment, game: Game) -> Iterator[Finding]:
    if not (rate := card.peace_rate) or not (parts := card_parts(game)) or not parts.peace:
        return
    milestone, ending = parts.peace
    verdict, often = (
        (GOOD, "usually") if rate.low > 0.5 else (BAD, "seldom") if rate.high < 0.25 else (NOTE, "may or may not")
    )
    headline = f"A table of it {often} {'find' if verdict == NOTE else 'finds'} the {ending} ending."
    detail = f"With {milestone} and the agent in every seat, {rate:.0%} of games end in {ending}."
    yield Finding("peace_rate", verdict, headline, detail)


def _exploiters(card: Assessment) -> Iterator[Finding]:
    for exploiter in card.exploiters:
        who = "A team of deceivers" if exploiter.seats == "team" else "One seat"
        outcome = "beats it" if exploiter.gain.low > 0 else "found no sure way to beat it"
        steps = "" if exploiter.steps is None else f" after {exploiter.steps:,} decisions"
        detail = (
            f"This exploiter adds {exploiter.gain:+.3f} to its mean reward{steps}, where a win is +1 and a loss -1. "
            "Longer training may find more."
        )
        yield Finding("exploiters", NOTE, f"{who} that trained against it {outcome}.", detail)


def findings_of(card: Assessment, game: Game) -> list[Finding]:
    return [*_worst(card), *_strangers(card), *_talk(card, game), *_peace(card, game), *_exploiters(card)]
