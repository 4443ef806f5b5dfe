import io

import pytest
from PIL import Image

from data.limits import MAX_MEMBERS
from data.sample.load import sample_titles
from data.store.people import ImportedList, PeopleStore
from tests.recommender.made_up import scoring

DEATH_NOTE, MONSTER = 1535, 19
TASTE = {each.anime_id: 5 + place % 4 for place, each in enumerate(sample_titles()[:40])}
FAN = scoring(TASTE | {DEATH_NOTE: 10, MONSTER: 10})
CRITIC = scoring(TASTE | {DEATH_NOTE: 10, MONSTER: 2})


@pytest.fixture(autouse=True)
def tastes(mal):
    mal.add_list("fan", FAN)
    mal.add_list("_a_b_", CRITIC)
    mal.add_list("newcomer", scoring({DEATH_NOTE: 10}))


def picture(reply):
    return Image.open(io.BytesIO(dict(reply.message.files)["tastes.png"]))


async def test_two_people_get_a_picture_favorites_and_disagreements(bot, discord):
    reply = await discord.person("Ann").command("compare", users="fan _a_b_")
    favorites, disagreements = (field["value"] for field in reply.message.embeds[0]["fields"])
    assert "very alike" in reply.text
    assert favorites.startswith("**Death Note**")
    assert disagreements.split() == ["**Monster**:", "fan", "(10)", "·", r"\_a\_b\_", "(2)"]
    assert picture(reply).format == "PNG"


async def test_one_name_is_compared_with_the_caller(bot, discord):
    ann = discord.person("Ann")
    assert "You have no list" in (await ann.command("compare", users="fan")).text
    await ann.command("link", name="fan")
    assert f"{ann.mention} and" in (await ann.command("compare", users="_a_b_")).text
    alone = await ann.command("compare", users="FAN")
    assert alone.ephemeral
    assert "takes two" in alone.text


async def test_too_little_overlap_is_said_and_not_drawn(bot, discord):
    ann = discord.person("Ann")
    reply = await ann.command("compare", users="fan newcomer")
    assert "too little overlap" in reply.text
    assert not reply.message.files
    three = await ann.command("compare", users="fan newcomer _a_b_")
    assert "Most alike: fan and" in three.text
    assert "too little overlap" in three.text


async def test_a_private_import_shows_no_title_or_score_until_it_is_shared(bot, discord, clock):
    ann, bob, people = discord.person("Ann"), discord.person("Bob"), PeopleStore(bot.app.db)
    await people.save_import(bob.id, ImportedList(CRITIC, clock(), shared=False))
    private = await ann.command("compare", users=f"fan {bob.mention}")
    assert "very alike" in private.text
    assert not any(each.title in private.text for each in sample_titles())
    await people.share_import(bob.id, True)
    shared = await ann.command("compare", users=f"fan {bob.mention}")
    assert "Monster" in shared.text
    assert picture(private).height < picture(shared).height / 2  # no plot of scores


async def test_a_list_that_cannot_be_had_is_named_and_can_be_tried_again_or_left_out(bot, discord, mal):
    ann = discord.person("Ann")
    pair = (await ann.command("compare", users="fan vanished")).message
    assert "vanished" in pair.text
    assert (pair.embeds, pair.labels) == ([], ["Try again"])
    three = (await ann.command("compare", users="fan vanished _a_b_")).message
    await ann.click(three, "Go on without them")
    mal.add_list("vanished", CRITIC)
    await ann.click(pair, "Try again")
    for message in (pair, three):
        assert "very alike" in message.text
        assert "tastes.png" in message.files
        assert not message.controls


async def test_whoever_the_picture_cannot_name_is_in_a_key(bot, discord, clock):
    sakura, bob, cy = (discord.person(name) for name in ("さくら", "Bob", "Cy"))
    await sakura.command("link", name="fan")
    await bob.command("link", name="_a_b_")
    await PeopleStore(bot.app.db).save_import(cy.id, ImportedList(CRITIC, clock(), shared=True))
    assert (
        f"In the picture, no. 2 is {cy.mention}." in (await sakura.command("compare", users=cy.mention)).text
    )
    three = await sakura.command("compare", users=f"me {bob.mention} {cy.mention}")
    assert rf"In the picture, \_a\_b\_ is {bob.mention} and no. 3 is {cy.mention}." in three.text


async def test_a_favorite_is_not_passed_off_as_a_score(bot, discord):
    ann = discord.person("Ann")
    await ann.command("favorites", title="Death Note")
    assert f"{ann.mention}\N{NO-BREAK SPACE}(♥)" in (await ann.command("compare", users="fan")).text
    assert f"{ann.mention} has it as a favorite\n" in (await ann.command("anime", title="Death Note")).text


async def test_the_largest_group_with_the_longest_names_fits(bot, discord, mal):
    names = [f"{'_' * 14}{number:02}" for number in range(MAX_MEMBERS)]
    for number, name in enumerate(names):
        mal.add_list(name, (FAN, CRITIC)[number % 2])
    reply = await discord.person("Ann").command("compare", users=" ".join(names))
    assert "**Death Note**: 25 of you" in reply.text
    assert picture(reply).height > 800
