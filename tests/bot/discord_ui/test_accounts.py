import gzip
import sqlite3
from contextlib import closing

import pytest

from data.limits import MAX_EXPORT_BYTES
from data.lists import AnimeList, Status
from data.sample.load import sample_lists
from data.store.people import PeopleStore
from tests.standins.discord_world import Upload
from tests.standins.mal_pages import export_xml
from tests.support.waiting import eventually

AKI = sample_lists()["Aki"]
EXPORT = Upload("animelist.xml.gz", gzip.compress(export_xml(AKI)))
TELLING_FIELDS = {"Because you liked", "Planned by", "Already seen by"}


async def all_cards(person, message):
    cards = list(message.embeds)
    while "Next" in message.labels and not message.control("Next")["disabled"]:
        await person.click(message, "Next")
        cards += message.embeds
    return cards


def fields_naming(person, cards):
    return {field["name"] for card in cards for field in card["fields"] if person.mention in field["value"]}


@pytest.mark.parametrize("name", ["aki", " https://myanimelist.net/profile/Aki ", "anilist:Aki", '"Aki",'])
async def test_a_link_stands_for_the_caller_and_for_their_mention(bot, discord, name):
    ann, bob = discord.person("Ann"), discord.person("Bob")
    linked = await ann.command("link", name=name)
    assert linked.ephemeral
    assert f"on {'AniList' if 'anilist' in name else 'MyAnimeList'}, with {len(AKI)} titles" in linked.text
    by_name = (await bob.command("recommend", users="Aki")).message.anime_ids
    assert (await ann.command("recommend")).message.anime_ids == by_name
    both = await bob.command("recommend", users=f"<@!{ann.id}>{ann.mention},{name}")
    assert both.message.anime_ids == by_name
    assert both.message.content.startswith(f"**Picks** for {ann.mention}\n")


@pytest.mark.parametrize("name", ["<@1>", "@Aki", "Aki Bea", ","])
async def test_a_link_takes_one_account_and_no_person(bot, discord, mal, name):
    assert "your own account alone" in (await discord.person("Ann").command("link", name=name)).text
    assert not mal.requests


async def test_a_link_sets_an_import_aside_and_a_button_brings_it_back(bot, discord):
    ann = discord.person("Ann")
    await ann.command("import", file=EXPORT)
    from_import = (await ann.command("recommend")).message.anime_ids
    reply = (await ann.command("link", name="Bea")).message
    assert "Picks use your link to Bea; your import is set aside." in reply.text
    from_link = (await ann.command("recommend")).message
    assert from_link.anime_ids != from_import
    await ann.click((await ann.command("import")).message, "Use my import instead")
    assert (await ann.command("recommend", users="me bea")).message.anime_ids == from_import
    assert "Because you liked" not in (await ann.click(from_link, "Next")).text
    await ann.command("forget")
    assert "no longer kept" in (await ann.click(reply, "Use my import instead")).text


async def test_a_failed_link_or_import_keeps_the_old_link(bot, discord):
    ann = discord.person("Ann")
    await ann.command("link", name="Aki")
    assert (
        "check the spelling, make it public, or use /import"
        in (await ann.command("link", name="Nobody")).text
    )
    too_big = await ann.command("import", file=Upload("a.xml", b"", size=MAX_EXPORT_BYTES + 1))
    assert "over 10 MB" in too_big.text
    assert "export" in (await ann.command("import", file=Upload("cat.png", b"\x89PNG"))).text
    assert (
        "Imported" not in (await ann.command("import", file=Upload("a.xml", export_xml(AnimeList.of())))).text
    )
    discord.fail("GET /attachments", 404)
    assert "upload it again" in (await ann.command("import", file=EXPORT)).text
    assert (await PeopleStore(bot.app.db).profile(ann.id)).account == "Aki"
    assert not discord.messages()


async def test_an_export_of_exactly_the_limit_is_read(bot, discord):
    upload = Upload("a.xml", export_xml(AKI).ljust(MAX_EXPORT_BYTES))
    assert f"Imported {len(AKI)} titles" in (await discord.person("Ann").command("import", file=upload)).text


async def test_a_linked_list_that_turns_private_is_named_by_its_owner(bot, discord, mal, clock):
    ann = discord.person("Ann")
    await ann.command("link", name="Aki")
    mal.set_private("Aki")
    clock.advance(minutes=11)
    reply = await discord.person("Bob").command("recommend", users=f"Bea {ann.mention}")
    assert reply.text.startswith(f"{ann.mention}: ")
    assert not reply.message.embeds


async def test_an_import_shapes_the_picks_but_tells_others_nothing_until_shared(bot, discord):
    ann, bob = discord.person("Ann"), discord.person("Bob")
    assert "panel.php?go=export" in (await ann.command("import")).text
    assert f"Imported {len(AKI)} titles" in (await ann.command("import", file=EXPORT)).text

    group = {"users": f"{ann.mention} Bea"}
    by_name = (await bob.command("recommend", users="Aki Bea")).message
    private = (await bob.command("recommend", **group)).message
    assert private.anime_ids == by_name.anime_ids
    assert f"{ann.mention} (imported <t:" in private.content
    assert fields_naming(ann, await all_cards(bob, private)) == {"Predicted score"}

    await ann.command("import", share=True)
    shared = (await bob.command("recommend", **group, seen_by=1)).message
    assert fields_naming(ann, await all_cards(bob, shared)) > TELLING_FIELDS


async def all_picks(person, command, **options):
    cards = await all_cards(person, (await person.command(command, **options)).message)
    return {int(card["url"].rpartition("/")[2]) for card in cards}


@pytest.mark.parametrize(("command", "subject"), [("recommend", {}), ("similar", {"title": "Monster"})])
@pytest.mark.parametrize(
    "prying",
    [{"planned": "only"}, {"planned": "hide"}, {"sequels": "ready"}, {"sequels": "only"}, {"seen_by": 1}],
    ids=str,
)
async def test_no_filter_reads_out_a_private_list(bot, discord, command, subject, prying):
    """Whether a title is offered must not depend on that list, beyond its being left out as seen."""
    ann = discord.person("Ann")
    await ann.command("import", file=EXPORT, share=True)
    alone = {"users": ann.mention, **subject}
    usual = await all_picks(ann, command, **alone)
    telling = await all_picks(ann, command, **alone, **prying)
    assert telling not in (usual, set())

    await ann.command("import", share=False)
    bob = discord.person("Bob")
    assert await all_picks(bob, command, **alone, **prying) == (set() if "only" in prying.values() else usual)
    assert "cannot draw on a private list" in (await bob.command(command, **alone, **prying)).text
    assert await all_picks(ann, command, **alone, **prying) == telling


async def test_an_owner_does_not_give_their_list_away_by_asking_in_public(bot, discord, mal):
    ann = discord.person("Ann")
    mal.add_list("twin", AKI)
    await ann.command("import", file=EXPORT)
    assert await all_picks(ann, "recommend", users="Aki twin", sequels="only")
    assert not await all_picks(ann, "recommend", users="me twin", sequels="only")


async def test_going_private_keeps_the_pages_but_takes_ones_titles_off_them(bot, discord):
    ann, bob = discord.person("Ann"), discord.person("Bob")
    await ann.command("import", file=EXPORT, share=True)
    picks = (await bob.command("recommend", users=f"{ann.mention} Bea")).message
    rewatches = (await bob.command("recommend", users=f"{ann.mention} Bea", seen_by=1)).message
    while_open = await all_cards(bob, picks)
    assert "Because you liked" in fields_naming(ann, while_open)

    await ann.command("import", share=False)
    await bob.click(picks, "First")
    cards = await all_cards(bob, picks)
    assert [card["url"] for card in cards] == [card["url"] for card in while_open]
    assert fields_naming(ann, cards) == {"Predicted score"}
    assert "no longer kept" in (await bob.click(rewatches, "Next")).text


async def test_alone_with_a_private_list_one_gets_reasons_in_private(bot, discord):
    ann = discord.person("Ann")
    await ann.command("import", file=EXPORT)
    message = (await ann.command("recommend")).message
    assert "Because you liked" in message.text
    await ann.select(message, "Choose a genre", "Drama")
    assert "Because you liked" in message.text
    assert not discord.messages()


async def test_favorites_stand_in_for_a_list_and_add_to_one(bot, discord):
    ann = discord.person("Ann")
    assert "no favorites" in (await ann.command("favorites")).text
    [suggested, *_] = (await ann.autocomplete("favorites", title="freiren")).choices
    reply = await ann.command("favorites", title=suggested["value"], title2="fma brotherhood")
    assert reply.ephemeral
    assert "Sousou no Frieren (new)" in reply.text
    assert "Fullmetal Alchemist: Brotherhood (new)" in reply.text
    cards = await all_cards(ann, (await ann.command("recommend")).message)
    assert not [card for card in cards if "Frieren" in card["title"] or "Fullmetal" in card["title"]]

    await ann.command("link", name="Aki")
    best = (await ann.command("recommend")).message.anime_ids[0]
    await ann.command("favorites", title=str(best))
    after = (await ann.command("recommend")).message.anime_ids
    assert not {best, *AKI.ids[AKI.seen].tolist()} & set(after)

    own = (await ann.autocomplete("favorites", remove="frieren")).choices
    assert own == [suggested]
    assert "Frieren" not in (await ann.command("favorites", remove=suggested["value"])).text
    assert "Frieren (new)" in (await ann.command("favorites", title=suggested["name"])).text


async def test_favorites_can_be_typed_in_a_row(bot, discord):
    reply = await discord.person("Ann").command("favorites", title="fullmetal alchemist brotherhood, aot,")
    assert reply.text.count("(new)") == 2


async def test_one_unknown_favorite_changes_nothing(bot, discord):
    ann = discord.person("Ann")
    assert "No title matches" in (await ann.command("favorites", title="Monster", title2="qqqqzzzz")).text
    assert "your own" in (await ann.command("favorites", title="Monster", remove="Mushishi")).text
    assert "no favorites" in (await ann.command("favorites")).text


async def test_a_title_ticked_as_seen_is_not_picked_again(bot, discord):
    ann = discord.person("Ann")
    await ann.command("link", name="Aki")
    picks = (await ann.command("recommend")).message.anime_ids
    await PeopleStore(bot.app.db).change_seen(ann.id, picks)
    assert not set(picks) & set((await ann.command("recommend")).message.anime_ids)


def all_rows(path):
    with closing(sqlite3.connect(path)) as connection:
        return "\n".join(connection.iterdump())


async def test_forget_leaves_no_trace_of_the_caller_and_keeps_everyone_else(bot, discord, mal, data_dir):
    mal.add_list("Zephyr_77", AKI)
    ann, bob = discord.person("Ann"), discord.person("Bob")
    await ann.command("link", name="Zephyr_77")
    await ann.command("import", file=EXPORT)
    await ann.command("favorites", title="Monster")
    await PeopleStore(bot.app.db).change_seen(ann.id, [1])
    await bob.command("link", name="Bea")
    together = (await bob.command("recommend", users=f"{ann.mention} {bob.mention}")).message
    await bob.command("recommend", users="zephyr_77 Cy")
    await bob.command("recommend", users=f"{ann.mention} Nobody")
    bobs_own = (await bob.command("recommend")).message
    assert str(ann.id) in all_rows(bot.app.db.path)

    assert (await ann.command("forget")).ephemeral

    rows = all_rows(bot.app.db.path).lower()
    assert str(ann.id) not in rows
    assert "zephyr" not in rows
    stored = b"".join(path.read_bytes() for path in data_dir.glob("aniparty.db*")).lower()
    traces = (str(ann.id).encode(), ann.id.to_bytes(8).lower(), b"zephyr", AKI.ids.tobytes().lower())
    assert not [trace for trace in traces if trace in stored]
    assert "no longer kept" in (await bob.click(together, "Next")).text
    assert "Page 2" in (await bob.click(bobs_own, "Next")).text


@pytest.mark.parametrize("asked", ["recommend", "compare"])
@pytest.mark.parametrize(("command", "options"), [("forget", {}), ("import", {"share": False})])
async def test_withdrawing_during_a_fetch_takes_effect_at_once(bot, discord, mal, asked, command, options):
    ann = discord.person("Ann")
    await ann.command("import", file=EXPORT, share=True)
    with mal.holding():
        reply = await discord.person("Bob").command(asked, users=f"{ann.mention} Bea", wait=False)
        await eventually(lambda: mal.requests)
        await ann.command(command, **options)
    await reply.answered.wait()
    assert not reply.message.embeds
    assert ann.mention not in all_rows(bot.app.db.path)


async def test_fetched_lists_are_never_written_down(bot, discord, mal, data_dir):
    mal.add_list("Zed", [(987_654_321, 9, Status.COMPLETED), *AKI.entries()])
    ann = discord.person("Ann")
    await ann.command("link", name="Zed")
    assert (await ann.command("recommend")).message.embeds
    stored = b"".join(path.read_bytes() for path in data_dir.glob("aniparty.db*"))
    assert b"987654321" not in stored
    assert (987_654_321).to_bytes(4, "little") not in stored
