"""The `Result` in a final info. Building one costs more than playing its game, so it waits until it is read."""

from typing import Any

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.result import Result, read_result
from hiddenroles.envs.engine.tables import Tables


class _Unread(Result):
    """Turns into a plain `Result` when it is first looked at."""

    def _read(self) -> Result:
        game, games, statements, index = vars(self)["_source"]
        vars(self).update(vars(read_result(game, games[index], statements[index])))
        object.__setattr__(self, "__class__", Result)
        vars(self).pop("_source", None)
        return self

    def __getattr__(self, name: str) -> Any:
        if name not in Result.__dataclass_fields__:
            raise AttributeError(f"'Result' object has no attribute {name!r}")
        return getattr(self._read(), name)

    def __eq__(self, other: object) -> bool:
        return self._read() == other

    def __repr__(self) -> str:
        return repr(self._read())

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self._read().__reduce_ex__(protocol)

    def __deepcopy__(self, memo: dict[int, Any]) -> Result:
        """SB3's DummyVecEnv copies every info."""
        return _unread(vars(self)["_source"])


def _unread(source: tuple[Any, ...]) -> Result:
    result = object.__new__(_Unread)
    vars(result)["_source"] = source
    return result


def results_of(tables: Tables, rows: Array) -> list[Result]:
    """For finished rows. They stay right after the rows start new games."""
    games, statements = tables.games.take(rows), tables.statements.take(rows, axis=0)
    return [_unread((tables.game, games, statements, index)) for index in range(len(rows))]
