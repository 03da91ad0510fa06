from tests.chat.conftest import guild, sam, standin  # noqa: F401
