"""The ways in which scripted players differ."""

from typing import NamedTuple

from hiddenroles.envs.core.structs import struct_dtype


class Style(NamedTuple):
    trust: float = 1.0  # how much weight it gives to what others say
    boldness: float = 1.0  # above 1, its lies seek a clash; below, they keep a low profile
    following: float = 1.0  # how much its vote follows other seats' accusations
    talks_once: bool = False  # it gives no opinions and announces no plans
    role_first: bool = False  # in One Night, it names its role before its report
    noise: float = 0.0  # the share of its moves that are random
    wary: bool = False  # it draws conclusions from what it would never say itself, such as a confession


STYLE = struct_dtype(dict.fromkeys(Style._fields, float))  # the same, for compiled code

STYLES = {
    "scripted": Style(),
    "scripted-trusting": Style(trust=2.5, following=2.0),
    "scripted-sceptical": Style(trust=0.4, following=0.5),
    "scripted-bold": Style(boldness=3.0),
    "scripted-quiet": Style(boldness=0.3, talks_once=True),
    "scripted-noisy": Style(noise=0.1),
    "scripted-methodical": Style(trust=1.5, boldness=0.6, following=0.0, role_first=True),
}
WARY = "scripted-wary"
NAMED_STYLES = STYLES | {WARY: Style(wary=True)}  # `league` trains with `STYLES`, so they must stay as they are
HELD_OUT = "scripted-methodical"  # no recipe trains with it, so it shows how a bot does with a stranger
