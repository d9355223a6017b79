"""A role in brief, put into words from its declaration."""

from hiddenroles.envs.core.phrases import Phrase, pick
from hiddenroles.envs.one_night.roles import SEAT, SPARE, SPARES, Role

_SIDES: dict[str, Phrase] = {
    "village": ("village side", "村人陣営"),
    "wolves": ("wins with the wolves, but is not one", "人狼陣営だが狼ではない"),
    "tanner": ("on no side, and wins only if executed", "どの陣営でもなく、処刑されたときだけ勝つ"),
}
_WOLF: Phrase = ("a wolf", "狼")
_WAKES: dict[str, Phrase] = {
    "wolves": ("wakes with the wolves and sees who else is awake", "狼と一緒に起き、起きている席がわかる"),
    "masons": ("wakes with the masons and sees who else is awake", "共有者と一緒に起き、起きている席がわかる"),
}
_SEES: dict[str, Phrase] = {
    "wolves": ("sees who wakes with the wolves, and they do not see it", "狼と起きる席がわかるが、相手には知られない"),
    SPARES: ("sees all the spares", "余り札をすべて見る"),
}
_SEES_OWN_CARD: Phrase = ("sees its own card at the end of the night", "夜の最後に自分のカードを見る")
_LOOKS: dict[str, Phrase] = {
    SEAT: ("look at another seat", "他の1人のカードを見る"),
    SPARE: ("look at one spare", "余り札を1枚見る"),
    SPARES: ("look at the spares", "余り札を見る"),
}
_LOOKS_AT_TWO: Phrase = ("look at two spares", "余り札を2枚見る")
_SWAPS: dict[str, Phrase] = {
    SEAT: ("swap with another seat", "他の1人とカードを交換する"),
    SPARE: ("swap with a spare", "余り札1枚と交換する"),
}
_NEW_CARD: dict[bool, Phrase] = {
    True: ("sees the card that it gets", "受け取ったカードを見る"),
    False: ("does not see the card that it gets", "受け取ったカードは見ない"),
}
_SWITCH: Phrase = ("exchange two other seats' cards, unseen", "他の2人のカードを見ずに入れ替える")
_MUST: dict[bool, Phrase] = {True: ("must {}", "必ず{}"), False: ("may {}", "{}ことができる")}
_NOTHING: Phrase = ("does nothing at night", "夜は何もしない")


def describe_role(role: Role, language: str, *, ultimate: bool) -> str:
    looks = _LOOKS | {SPARES: _LOOKS_AT_TWO} if ultimate else _LOOKS
    choices = [*map(looks.__getitem__, role.looks_at), *map(_SWAPS.__getitem__, role.swaps_with)]
    choices += [_SWITCH] * role.switches
    night = [_WAKES[role.wakes_with]] if role.wakes_with in _WAKES else []
    night += [_SEES[sight] for sight in role.sees if sight in _SEES]
    if choices:
        english, japanese = zip(*choices, strict=True)
        forms = _MUST[role.must_act]
        night.append((forms[0].format(" or ".join(english)), forms[1].format("か、".join(japanese))))
    night += [_NEW_CARD[role.sees_new_card]] * bool(role.swaps_with) + [_SEES_OWN_CARD] * ("own_card" in role.sees)
    parts = [_WOLF if role.wolf else _SIDES[role.side], *(night or [_NOTHING])]
    return pick(("; ", "。"), language).join(pick(part, language) for part in parts)
