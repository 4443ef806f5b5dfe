from data.store.people import PeopleStore
from tests.bot.discord_ui.party.steps import (
    TITLES,
    every_pick,
    gather,
    linked,
    picks_for,
    refusal,
    show_picks,
)


async def test_someone_with_nothing_linked_gives_a_name_or_comes_without(bot, discord):
    (aki,) = await linked(discord, "Aki")
    bea, cy, dee = (discord.person(name) for name in ("Bea", "Cy", "Dee"))
    board = await gather(aki)
    form = await bea.click(board, "Join")
    assert "Nobody" in await refusal(bea.submit(form, {"name": "Nobody"}))
    assert bea.mention not in board.text
    await bea.submit(await bea.click(board, "Join"), {"name": " anilist:Bea "})
    await cy.submit(await cy.click(board, "Join"))
    await dee.click(board, "Join without a list")
    assert board.embeds[0]["description"].splitlines() == [
        f"{aki.mention} · MyAnimeList · **host**",
        f"{bea.mention} · AniList",
        f"{cy.mention} · no list",
        f"{dee.mention} · no list",
    ]
    assert (await PeopleStore(bot.app.db).profile(bea.id)).account == "anilist:Bea"
    assert len((await show_picks(dee, board)).anime_ids) == 5
    assert not discord.pings


async def test_a_party_with_no_list_at_all_gets_picks(bot, discord):
    assert len((await picks_for(discord.person("Ann"))).anime_ids) == 5


async def test_the_host_passes_on(bot, discord):
    aki, bea = await linked(discord, "Aki", "Bea")
    board = await picks_for(aki, bea)
    await aki.click(board, "Leave")
    assert aki.mention not in board.text
    await bea.click(board, "Lobby")
    assert f"{bea.mention} · MyAnimeList · **host**" in board.text
    await bea.click(board, "Leave")
    assert "Nobody yet" in board.text
    await aki.click(board, "Join")
    assert f"{aki.mention} · MyAnimeList · **host**" in board.text


async def test_the_voice_channel_comes_in_without_its_bots_and_up_to_the_limit(bot, discord):
    host, music = discord.person("Host"), discord.person("Music", is_bot=True)
    crowd = [discord.person(f"Guest {n}") for n in range(25)]
    board = await gather(host)
    assert "Join a voice channel" in await refusal(host.click(board, "Add my voice channel"))
    for person in (music, host, *crowd):
        await person.join_voice(discord.voice)
    assert "1 friend did not fit" in await refusal(host.click(board, "Add my voice channel"))
    assert [person.mention in board.text for person in (music, *crowd)] == [False, *[True] * 24, False]
    assert "full" in await refusal(crowd[-1].click(board, "Join without a list"))
    await host.select(board, "take off", *crowd[:2])
    await crowd[-1].click(board, "Join without a list")
    assert "(24 of 25)" in board.text


async def test_the_forms_set_every_filter_and_show_what_is_set(bot, discord):
    (aki,) = await linked(discord, "Aki")
    board = await gather(aki, genres="drama", max_hours=2.5)
    forms = {
        "Filters": {"exclude": "horror", "format": "movie", "max_episodes": "1"},
        "Years and gems": {"from_year": "2000", "to_year": "2020", "max_members": "9,000,000"},
        "Sequels and more": {"sequels": "ready", "planned": "hide", "seen_by": "0", "ecchi": "show"},
    }
    for name, fields in forms.items():
        await aki.submit(await aki.click(board, name), fields)
    assert (
        "genres: Drama · exclude: Horror · format: movie · max\\_episodes: 1 · max\\_hours: 2.5 · "
        "from\\_year: 2000 · to\\_year: 2020 · max\\_members: 9000000 · planned: hide · sequels: ready"
    ) in board.text
    picks = await every_pick(aki, await show_picks(aki, board))
    assert {TITLES[each].type for each in picks} == {"Movie"}
    assert "Comedy" in await refusal(aki.submit(await aki.click(board, "Filters"), {"genres": "comdy"}))
    await aki.submit(
        await aki.click(board, "Filters"), {"format": "any", "max_episodes": "", "max_hours": ""}
    )
    assert "TV" in {TITLES[each].type for each in await every_pick(aki, board)}


async def test_a_bad_option_is_refused_in_private(bot, discord):
    assert "Comedy" in await refusal(discord.person("Ann").command("party", genres="comdy"))
    assert not discord.messages()


async def test_a_user_install_that_nobody_else_may_see_names_the_permission(bot, discord):
    ann = discord.person("Ann", discord.foreign_channel())
    ann.permissions.update(use_external_apps=False)
    reply = await ann.command("party")
    assert "Use External Apps" in (await discord.until(lambda: reply.followups))[0].content
