"""A session at a prompt: the same story and the same choices as the page, as numbered menus."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from hiddenroles.agents.records.recording import Recorder
from hiddenroles.agents.speech import story
from hiddenroles.common.errors import InputError
from hiddenroles.common.files.json_lines import json_line
from hiddenroles.envs.core.phrases import Phrase, listing, pick
from hiddenroles.ui.table.choices import Choice, Question, Step
from hiddenroles.ui.table.lineup import replaced_lines, seating_text
from hiddenroles.ui.table.parts import guide_to
from hiddenroles.ui.table.review import reveal
from hiddenroles.ui.table.session import Session

_WORDS: dict[str, Phrase] = {
    "you": ("You are {}. The table: {}.", "あなたは{}です。席：{}。"),
    "help": (
        "Answer with a number or a move's name. Also: b (back), t (the table), r (the rules), q (quit).",
        "番号か手の名前を入力します。b：戻る、t：場の様子、r：ルール、q：終了。",
    ),
    "unknown": ("That is not one of the choices.", "その選択肢はありません。"),
    "hand": ("hand: {}", "手札：{}"),
    "count": ("{} in hand", "手札{}枚"),
    "shown": ("shows {}", "公開：{}"),
    "claim": ("claims {}", "{}を名乗る"),
    "reveal": ("== The reveal ==", "== 種明かし =="),
    "won": ("You win.", "あなたの勝ちです。"),
    "drew": ("A draw.", "引き分けです。"),
    "lost": ("You lose.", "あなたの負けです。"),
}


class _QuitError(Exception):
    pass


class _Terminal:
    def __init__(self, session: Session, language: str) -> None:
        self._session, self._language, self._guide = session, language, guide_to(session.game)
        self._person = session.people[0]

    def say(self, key: str, *values: object) -> str:
        return pick(_WORDS[key], self._language).format(*values)

    def ask(self, question: Question) -> str:
        print(f"\n{self._seat(self._person.agent)}\n{pick(question.prompt, self._language)}")
        routes = [choice._replace(path=path) for choice in question.choices for path in choice.orders]
        picked: list[Step] = []
        while True:
            left = [choice for choice in routes if list(choice.path[: len(picked)]) == picked]
            if len(left[0].path) == len(picked):
                return left[0].move
            steps = self._menu(left, len(picked))
            answer = self._read(picked)
            if answer in self._person.moves:
                return answer
            if answer in steps:
                picked.append(steps[answer])
            elif answer == "b":
                picked = picked[:-1]
            elif answer == "t":
                print(*map(self._seat, self._session.game.agents), sep="\n")
            elif answer == "r":
                self._print_rules()
            else:
                print(self.say("unknown"), self.say("help"))

    def _menu(self, choices: Sequence[Choice], depth: int) -> dict[str, Step]:
        if depth and (prompt := choices[0].last_prompt):
            print(pick(prompt, self._language))
        ends = {choice.path[depth]: choice if len(choice.path) == depth + 1 else None for choice in choices}
        for number, (step, choice) in enumerate(ends.items(), 1):
            sentence = pick(choice.sentence, self._language) if choice else ""
            print(f"  {number:>2}  {self._name(step)}" + (f" - {sentence}" if sentence else ""))
        return {str(number): step for number, step in enumerate(ends, 1)}

    def _read(self, picked: Sequence[Step]) -> str:
        try:
            typed = input(" ".join([*map(self._name, picked), "> "]))
        except EOFError:
            raise InputError("the input ended before the game did") from None
        except UnicodeDecodeError:
            return ""
        answer = " ".join(unicodedata.normalize("NFKC", typed).lower().replace("\ufeff", "").split())
        if answer in ("q", "quit"):
            raise _QuitError
        return answer

    def _name(self, step: Step) -> str:
        if not isinstance(step.value, str):
            return pick(step.value, self._language)
        return step.value if step.kind == "place" else self._cards([step.value])

    def _cards(self, cards: Iterable[str]) -> str:
        names = Counter(pick(self._guide["cards"][card]["name"], self._language) for card in cards)
        return listing((f"{name} ×{n}" if n > 1 else name for name, n in names.items()), self._language)

    def _seat(self, agent: str) -> str:
        known = {field: value for field, value in self._person.board.places.get(agent, {}).items() if value}
        facts = [self._cards([known["card"]]) if "card" in known else "?"]
        facts += [pick(mark, self._language) for mark in (known.get("status"), *known.get("marks", [])) if mark]
        facts += [self.say("claim", self._cards([known["claim"]]))] if "claim" in known else []
        facts += [self.say("count", known["count"])] if "count" in known and "hand" not in known else []
        facts += [self.say(field, self._cards(known[field])) for field in ("hand", "shown") if field in known]
        return f"[{agent}: {' | '.join(facts)}]"

    def _print_rules(self) -> None:
        for name, text in self._guide["steps"].values():
            print(f"{pick(name, self._language)}: {pick(text, self._language)}")
        print(*self._session.game.summary(self._language), sep="\n")


def play_at_prompt(session: Session, language: str, recorder: Recorder) -> None:
    prompt, game, person, told = _Terminal(session, language), session.game, session.people[0], 0
    seats = seating_text(game, session.agents, language)
    print(prompt.say("you", person.agent, seats), prompt.say("help"), "", sep="\n")
    while True:
        for at in range(told, len(person.view)):
            notes = [f"  ({pick(note, language)})" for note in person.board.notes.get(at, ())]
            for line in (*story(game, [person.view[at]], language), *notes):
                print(line, flush=True)
        told = len(person.view)
        if session.over:
            break
        if question := person.question:
            try:
                session.play(person, prompt.ask(question))
            except _QuitError:
                return
            print()
        session.advance()
    recorder.add([json_line(session.to_record())])
    record = session.replay()
    reward = record.result["rewards"][person.agent]
    print(
        "", prompt.say("reveal"), *reveal(record, person.agent, language), *replaced_lines(record, language), sep="\n"
    )
    print("", prompt.say("won" if reward > 0 else "lost" if reward < 0 else "drew"), sep="\n")
