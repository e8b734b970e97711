"""A parameter is declared once, with type, range and help; checks, ROS and docs read that."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import msgspec
import msgspec.inspect

from rmdd_common.errors import InputError


def about(text: str, low: float | None = None, high: float | None = None) -> msgspec.Meta:
    """Help and inclusive range, as in `Annotated[float, about("Window length.", 0.1, 5)]`."""
    return msgspec.Meta(description=text, ge=low, le=high)


@dataclass(frozen=True)
class Declaration:
    name: str
    default: Any
    help: str
    low: float | None
    high: float | None
    choices: tuple[Any, ...]


class Params(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One node's parameters: bool, int, float, str, Literal or tuple of str, each with a default.

    A rule that spans several of them raises ValueError in `__post_init__`.
    """

    section: ClassVar[str]
    """The node's name, and its key in a configuration file."""

    @classmethod
    def check(cls, values: Mapping[str, Any], source: str) -> Self:
        try:
            return msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            cause = str(error).replace("`$.", "`").replace("Object contains unknown", "no such")
            raise InputError(f"{source}: {cls.section}: {cause}; see docs/parameters.md") from None

    @classmethod
    def declarations(cls) -> Iterator[Declaration]:
        info = msgspec.inspect.type_info(cls)
        assert isinstance(info, msgspec.inspect.StructType)
        for field in info.fields:
            assert isinstance(field.type, msgspec.inspect.Metadata), f"{field.name} needs about()"
            kind = field.type.type
            yield Declaration(
                field.name,
                field.default,
                (field.type.extra_json_schema or {})["description"],
                getattr(kind, "ge", None),
                getattr(kind, "le", None),
                getattr(kind, "values", ()),
            )

    def model_files(self) -> list[Path]:
        """The model files that these parameters select, so that results can name their hashes."""
        return []

    def values(self) -> dict[str, Any]:
        """Plain values, as YAML, JSON and ROS take them."""
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in msgspec.structs.asdict(self).items()
        }
