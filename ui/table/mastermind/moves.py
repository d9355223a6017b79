"""The question put to a person, and the clicks that make each move."""

from collections.abc import Sequence

from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES, Phrase
from hiddenroles.envs.mastermind.words.wording import Wording
from hiddenroles.ui.table.choices import SILENCE, Choice, Question, Step, statement, words

_NO_CARD = words("No card", "伏せない", "silence")
_KEEP = words("Keep my cards", "使わない", "silence")
_GIVE_UP = words("Accept my fate", "運命を受け入れる", "skull")

# For each phase: the question, and what passing is called.
_PHASES: dict[str, tuple[Phrase, Step]] = {
    "discuss": (("Your turn to speak. You may first show or give a weapon.", "あなたが話す番です。先に武器を見せたり渡したりもできます。"), SILENCE),
    "act": (("Choose this round's action, in secret.", "このラウンドの行動を密かに選んでください。"), _KEEP),
    "instant": (("Put a card face down with your action?", "行動と一緒にカードを伏せますか？"), _NO_CARD),
    "consent": (("An execution is proposed. Do you consent?", "処刑が提案されました。賛成しますか？"), _KEEP),
    "debate": (("Who should be bound? Have your say.", "誰を縛るべきか、意見をどうぞ。"), SILENCE),
    "vote": (("Vote. Who should be bound?", "投票です。誰を縛りますか？"), _KEEP),
    "offer": (("Offer a weapon to strike the victim with?", "確殺のために武器を差し出しますか？"), words("Offer nothing", "差し出さない", "silence")),
    "strike_debate": (("Strike the victim, or only bind? Have your say.", "確殺か、縛るだけか、意見をどうぞ。"), SILENCE),
    "strike_vote": (("Whose offer should strike the victim?", "誰の武器で確殺しますか？"), _KEEP),
    "mercy": (("Stop the strike, and take the weapon?", "確殺を止めて、武器を取り上げますか？"), words("Let it happen", "止めない", "silence")),
    "armour": (("You are struck! Block the blow in secret?", "攻撃されました！密かに防ぎますか？"), _GIVE_UP),
    "card": (("Put a card face down before the party moves on?", "移動の前にカードを伏せますか？"), _NO_CARD),
    "untie": (("You are bound. Cut the ropes in secret?", "縛られています。密かに縄を切りますか？"), words("Stay bound", "縛られたままでいる", "rope")),
    "door": (("You are locked in! Break the door down?", "閉じ込められました！ドアを壊しますか？"), words("Leave it shut", "壊さない", "close_door")),
    "return": (("You are free. Return to the party, or play dead?", "自由になりました。戻りますか、死んだフリをしますか？"), _GIVE_UP),
    "summon": (("They are after you. Play one of your own cards?", "追われています。黒幕カードを使いますか？"), _KEEP),
    "barrier": (("The mastermind's obstacles block the way. Break one?", "黒幕の障害物が道をふさいでいます。壊しますか？"), _KEEP),
    "tentacles": (("Tentacles! Use a weapon, or die.", "触手です！武器を使わなければ死にます。"), _GIVE_UP),
    "hero": (("Use Hero to gain a room?", "主人公を使って1部屋進みますか？"), _KEEP),
    "obstacle_debate": (("An obstacle blocks the way. Have your say.", "障害物が道をふさいでいます。意見をどうぞ。"), SILENCE),
    "obstacle": (("Break the obstacle? If nobody does, the next round has no search.", "障害物を壊しますか？誰も壊さなければ次は探索できません。"), _KEEP),
    "back": (("You are a spirit now. Whom do you back in the duel?", "あなたは守護霊です。どちらにつきますか？"), _KEEP),
}  # fmt: skip

# Moves that are one button, and what each does.
_BUTTONS: dict[str, tuple[Step, Phrase]] = {
    "act barricade": (words("Barricade", "バリケード", "obstacles"), ("Searchers draw 2, but a closed door would lock you in.", "探索する人が2枚引ける。ただしドアを閉められると閉じ込められる")),
    "act search": (words("Search", "探索", "quick_search"), ("Draw 1 card, or 2 if anyone barricades.", "1枚引く。誰かがバリケードを作れば2枚")),
    "act execute": (words("Propose an execution", "処刑を提案", "rope"), ("Draw nothing. If most consent, the party votes on whom to bind.", "何も引かない。過半数が賛成すれば、縛る人を投票で決める")),
    "consent yes": (words("Consent", "賛成", "vouch"), ("If most consent, all actions and face-down cards are lost.", "過半数が賛成すれば、全員の行動と伏せ札は流れる")),
    "consent no": (words("Object", "反対", "cross"), ("The round goes on as planned.", "予定どおりラウンドを進める")),
    "bind": (words("Only bind", "縛るだけ", "rope"), ("A bound victim is left behind unless it is freed.", "縛られた人は、縄が解けなければ置き去りになる")),
    "return": (words("Return", "戻る", "explorer"), ("Rejoin the party.", "一行に合流する")),
    "lurk": (words("Play dead", "死んだフリ", "skull"), ("They will think you dead, unless one checks your body.", "死体を調べられない限り、死んだと思われる")),
    "back explorer": (words("The explorer", "探索者", "explorer"), ("The explorer draws a weapon.", "探索者が武器を1枚引く")),
    "back mastermind": (words("The mastermind", "黒幕", "mastermind"), ("The mastermind draws a weapon for each backer.", "黒幕が守護霊の数だけ武器を引く")),
}  # fmt: skip

_OPENINGS = {
    "accuse": words("Accuse…", "疑う…", "accuse"),
    "vouch": words("Vouch for…", "かばう…", "vouch"),
    "checked": words("I checked…", "調査結果を言う…", "suspect"),
    "body": words("I saw a body…", "生死を言う…", "check_body"),
    "door": words("I closed a door with…", "ドアの相手を言う…", "close_door"),
    "plan": words("My plan is…", "予定を言う…", "ballot"),
    "have": words("I have…", "持ち物を言う…", "card"),
}
_LAST_WORDS = {
    "guilty": words("Guilty", "黒幕側", "mastermind"),
    "clear": words("Clear", "潔白", "explorer"),
    "dead": words("Dead", "死んでいた", "skull"),
    "alive": words("Alive", "生きていた", "heal"),
    "hint": words("A hint", "ヒント", "suspect"),
    "weapon": words("A weapon", "武器", "knife"),
    "breaker": words("A way to break through", "壊す手段", "hammer"),
} | {plan: _BUTTONS[f"act {plan}"][0] for plan in ("barricade", "search", "execute")}

_DEEDS: dict[str, Phrase] = {
    "show": ("Show {0} to the party.", "「{0}」を見せる"),
    "give": ("Give {0} to {1}.", "「{0}」を{1}に渡す"),
    "play": ("Play {0}.", "「{0}」を出す"),
    "play at": ("Play {0} on {1}.", "{1}に「{0}」を出す"),
    "offer": ("Offer {0}.", "「{0}」を差し出す"),
    "use": ("Use {0}.", "「{0}」を使う"),
    "vote": ("Vote for {0}.", "{0}に投票する"),
    "strike": ("Strike with {0}'s offer.", "{0}の武器で確殺する"),
}


def _step(word: str) -> Step:
    return Step("place", word) if word.startswith("player_") else _LAST_WORDS.get(word) or Step("hand", word)


def _choice(move: str, phase: str, wordings: Sequence[Wording]) -> Choice:
    verb, *rest = move.split()
    if verb == "pass":
        return Choice(move, ("", ""), [_PHASES[phase][1]])
    if move in _BUTTONS:
        return Choice(move, _BUTTONS[move][1], [_BUTTONS[move][0]])
    if verb == "say":
        english, japanese = (wording.statement(move) for wording in wordings)
        return statement(move, (english, japanese), _OPENINGS[rest[0]], [_step(word) for word in rest[1:]])
    path = [_step(word) for word in rest]
    english, japanese = (
        form.format(*(wording.card(word) if _step(word).kind == "hand" else word for word in rest))
        for form, wording in zip(
            _DEEDS["play at" if verb == "play" and "player_" in move else verb], wordings, strict=True
        )
    )
    return Choice(move, (english, japanese), [*path, words("Show it", "見せる", "eye")] if verb == "show" else path)


def ask(game: Game, phase: str, moves: Sequence[str]) -> Question:
    wordings = [Wording(game.options, language) for language in LANGUAGES]
    ordered = sorted(moves, key=lambda move: move == "pass")
    return Question(_PHASES[phase][0], [_choice(move, phase, wordings) for move in ordered])
