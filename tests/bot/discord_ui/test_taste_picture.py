import io

from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from bot.discord_ui.taste_picture import draw_tastes, drawable
from recommender.compare import Comparison, Pair


def comparison(affinity, scores=()):
    return Comparison((Pair(0, 1, 10, affinity),), (), (), tuple(scores))


def test_a_name_that_would_lose_letters_is_not_drawn():
    names = ["さくら", "さくら7", "Иван K", "🌸", "Zoë 🌸", "𝓐𝓷𝓷"]
    assert [drawable(name) for name in names] == ["", "", "", "", "Zoe", "Ann"]


@settings(max_examples=15)
@given(
    st.lists(st.text(max_size=32).map(drawable), min_size=2, max_size=25),
    st.floats(-1, 1),
    st.lists(st.tuples(st.floats(0.1, 10), st.floats(0.1, 10))),
)
def test_any_names_and_scores_give_a_picture_that_fits_a_phone(names, affinity, scores):
    image = Image.open(io.BytesIO(draw_tastes(names, comparison(affinity, scores))))
    assert image.height <= 1.2 * image.width
