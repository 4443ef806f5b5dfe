"""The settings, read once from the environment or a `.env` file and checked before anything connects."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import (
    AfterValidator,
    AnyUrl,
    Field,
    SecretStr,
    TypeAdapter,
    UrlConstraints,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from data.errors import InputError


def _address(*schemes: str) -> Callable[[str], str]:
    url: TypeAdapter[AnyUrl] = TypeAdapter(
        Annotated[AnyUrl, UrlConstraints(allowed_schemes=list(schemes), host_required=True)]
    )

    def check(text: str) -> str:
        try:
            url.validate_python(text)
        except ValidationError:
            raise ValueError(f"it must be a full address that starts with {schemes[0]}://") from None
        return text.rstrip("/")

    return check


def _one_word(secret: SecretStr) -> SecretStr:
    text = secret.get_secret_value()
    if not (text.isascii() and text.isprintable()) or " " in text:
        raise ValueError("it holds a space or an unusual character, so copy it again")
    return secret


def _secret_address(secret: SecretStr) -> SecretStr:
    return SecretStr(_address("https", "http")(secret.get_secret_value()))


def _folder(path: Path) -> Path:
    try:
        path = path.expanduser().absolute()
    except RuntimeError:
        raise ValueError("the ~ at its start leads to no home folder, so give the full path") from None
    if path.is_file():
        raise ValueError("it names a file, not a folder")
    return path


Credential = Annotated[SecretStr, AfterValidator(_one_word)]
WebAddress = Annotated[str, AfterValidator(_address("https", "http"))]
SocketAddress = Annotated[str, AfterValidator(_address("wss", "ws"))]
SecretAddress = Annotated[SecretStr, AfterValidator(_secret_address)]
Folder = Annotated[Path, AfterValidator(_folder)]


class Settings(BaseSettings):
    """Each is read from its name in capitals, after `ANIPARTY_` unless it has an alias."""

    model_config = SettingsConfigDict(
        env_prefix="ANIPARTY_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
    )

    discord_token: Credential | None = Field(default=None, validation_alias="discord_token")
    mal_client_id: Credential | None = Field(default=None, validation_alias="mal_client_id")
    data_dir: Folder = Field(default_factory=lambda: platformdirs.user_data_path("aniparty", appauthor=False))
    mal_rate: float = Field(default=2, gt=0, allow_inf_nan=False)
    crawl: bool = False
    alert_webhook_url: SecretAddress | None = None
    mal_url: WebAddress = "https://myanimelist.net"
    mal_api_url: WebAddress = "https://api.myanimelist.net/v2"
    anilist_url: WebAddress = "https://graphql.anilist.co"
    discord_api_url: WebAddress = "https://discord.com/api/v10"
    discord_gateway_url: SocketAddress = "wss://gateway.discord.gg"

    @model_validator(mode="before")
    @classmethod
    def _trim(cls, given: dict[str, object]) -> dict[str, object]:
        """Pasted values often bring a space or a line end with them."""
        trimmed = {name: value.strip() if isinstance(value, str) else value for name, value in given.items()}
        return {name: value for name, value in trimmed.items() if value != ""}

    @property
    def database_path(self) -> Path:
        return self.data_dir / "aniparty.db"

    @property
    def layer_path(self) -> Path:
        return self.data_dir / "layer.npz"

    @property
    def cache_dir(self) -> Path:
        return self.data_dir / "cache"

    @property
    def secrets(self) -> list[str]:
        """What must never be logged."""
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        variable = name if Settings.model_fields[name].validation_alias else f"aniparty_{name}"
        reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        raise InputError(f"The setting {variable.upper()} is wrong: {reason}.") from None
    except UnicodeDecodeError:
        raise InputError("The .env file is not UTF-8 text; save it again as UTF-8.") from None
    except OSError as error:
        raise InputError(f"The settings cannot be read: {error.strerror} ({error.filename}).") from None
