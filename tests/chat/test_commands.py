async def test_messages_count_for_the_very_next_reply(general, sam):
    for _ in range(5):
        general.post(sam, "we like plums")
    assert "plums" in (await general.ask(sam, "!say Plums")).text
    assert "imitating Sam" in (await general.slash(sam, "say", as_=sam, words=5, mode="plain")).text
    assert await general.autocomplete(sam, "say", as_="s") == {"Sam": sam.mention}
    reply = await general.ask(sam, "!say")
    assert await reply.click(sam, "Again") is reply
    assert "!say" in (await general.ask(sam, "!help")).text
