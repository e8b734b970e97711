"""Profiles and configuration files: parameter values by node."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import yaml

from rmdd_common.errors import InputError, require_file
from rmdd_common.params import Params
from rmdd_common.paths import CONFIG

FORMAT_VERSION = 1

P = TypeVar("P", bound=Params)


@dataclass(frozen=True)
class Settings:
    """The values that differ from the declared defaults, and the file they last came from."""

    sections: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    source: str = "parameters"

    def get(self, params: type[P]) -> P:
        return params.check(self.sections.get(params.section, {}), self.source)

    def updated(self, sections: Mapping[str, Mapping[str, Any]], source: str = "") -> "Settings":
        merged = {
            name: {**self.sections.get(name, {}), **sections.get(name, {})}
            for name in {**self.sections, **sections}
        }
        return Settings(merged, source or self.source)


def load_settings(profile: str = "default", config: Path | None = None) -> Settings:
    """A profile of `config/`, with the user's file on top."""
    profiles = {path.stem: path for path in sorted(CONFIG.glob("*.yaml"))}
    if profile not in profiles:
        raise InputError(f"no profile is named {profile!r}; choose {' or '.join(profiles)}")
    settings = Settings(_read(profiles[profile]), f"profile {profile}")
    return settings.updated(_read(require_file(config)), str(config)) if config else settings


def _read(path: Path) -> dict[str, dict[str, Any]]:
    try:
        content = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not YAML ({' '.join(str(error).split())}); correct it") from None
    if isinstance(content, dict):
        version = content.pop("version", FORMAT_VERSION)
        if version != FORMAT_VERSION:
            raise InputError(f"{path}: format version {version} is unknown; upgrade RMDD")
        if all(isinstance(values, dict | None) for values in content.values()):
            return {name: values or {} for name, values in content.items()}
    raise InputError(f"{path}: expected a node's name with its parameters indented under it")
