from tests.chat.conftest import client, general, guild, sam, standin  # noqa: F401
