"""The host's settings: defaults, then a TOML file, then the environment."""

import os
import tomllib
from pathlib import Path
from typing import Literal

import click
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError

from bot.errors import UserError


class Config(BaseModel):
    """Each field can be set in the environment too: the token as DISCORD_TOKEN, the others as RENGA_<NAME>."""

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True, str_strip_whitespace=True)

    token: SecretStr = SecretStr("")
    database: str = Field(default=str(Path(click.get_app_dir("renga"), "renga.db")), min_length=1, repr=False)
    log_level: Literal["debug", "info", "warning", "error"] = "info"


def variable(name: str) -> str:
    return "DISCORD_TOKEN" if name == "token" else f"RENGA_{name.upper()}"


def load_config(path: Path | None = None) -> Config:
    """Without a path, `config.toml` is read if there is one."""
    file = path or Path("config.toml")
    try:
        values = tomllib.loads(file.read_text(encoding="utf-8-sig")) if path or file.exists() else {}
    except OSError as error:
        raise UserError(f"Can't read {file} ({error.strerror}); check the path.") from None
    except UnicodeDecodeError:
        raise UserError(f"{file} isn't UTF-8, as TOML must be; save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{file} isn't valid TOML: {error}; compare it with config.example.toml.") from None
    from_environment = {name: value for name in Config.model_fields if (value := os.environ.get(variable(name)))}
    try:
        return Config.model_validate(values | from_environment)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        name = str(problem["loc"][0])
        if problem["type"] == "extra_forbidden":
            raise UserError(
                f"{file} has an unknown key, {name}; the keys are {', '.join(Config.model_fields)}."
            ) from None
        where = variable(name) if name in from_environment else f"{name} in {file}"
        raise UserError(f"Correct {where}: {problem['msg'][0].lower()}{problem['msg'][1:]}.") from None
