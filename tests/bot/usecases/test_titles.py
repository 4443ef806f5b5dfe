import pytest

from bot.usecases.titles import find_title, search_titles
from data.errors import InputError
from data.merging import Source
from data.titles import Title


async def test_a_title_is_found_by_name_link_or_id_unless_it_is_adult(empty_app):
    titles = [Title(86, "Other Show"), Title(41457, "86"), Title(7, "Grown Ups", genres=("Hentai",))]
    await empty_app.catalog.merge(titles, Source.TABLE)
    typed = ["86", "41457", "https://myanimelist.net/anime/86/Other_Show", " other shwo "]
    assert (await find_title(empty_app, "myanimelist.net/anime.php?id=86")).anime_id == 86
    assert [(await find_title(empty_app, text)).anime_id for text in typed] == [41457, 41457, 86, 86]
    for text in ("Grown Ups", "7", "myanimelist.net/anime/7"):
        assert await search_titles(empty_app, text, 25) == []
    with pytest.raises(InputError, match="No title matches"):
        await find_title(empty_app, " ")
