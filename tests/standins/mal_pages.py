"""MAL's web pages and its XML export, reduced to the markup that carries facts."""

import calendar
from html import escape

from data.lists import Status
from tests.standins.mal_json import RELATIONS, label_id

HOME = "https://myanimelist.net"
CARD_TYPES = {"TV": 1, "OVA": 2, "Movie": 3, "Special": 4, "ONA": 5, "TV Special": 9}
STATUS_WORDS = {
    Status.WATCHING: "Watching",
    Status.COMPLETED: "Completed",
    Status.ON_HOLD: "On-Hold",
    Status.DROPPED: "Dropped",
    Status.PLAN_TO_WATCH: "Plan to Watch",
}


def page(heading, body):
    head = f"<head><title>{escape(heading)} - MyAnimeList.net</title></head>"
    return f'<!DOCTYPE html><html>{head}<body><div id="content">{body}</div></body></html>'


NOT_FOUND = page("404 Not Found", "<h1>404 Not Found</h1>")
MAINTENANCE = page("Maintenance", "<p>MyAnimeList is currently under scheduled maintenance.</p>")
BLOCKED = page("Check", '<div class="display-submit"><button>Submit</button></div>')
OTHER_PAGE = page("Welcome", "<p>Nothing that was asked for is here.</p>")


def written_date(text):
    if not text:
        return "?"
    year, month, day, *_ = [*map(int, text.split("-")), 0, 0]
    return f"{calendar.month_abbr[month]} {f'{day}, ' if day else ''}{year}".strip()


def links(names, folder):
    return [f'<a href="/anime/{folder}/{label_id(name)}/x">{escape(name)}</a>' for name in names]


def card_property(caption, values):
    items = "".join(f'<span class="item">{value}</span>' for value in values)
    caption += "s" * (len(values) > 1)
    return f'<div class="property"><span class="caption">{caption}</span>{items}</div>' if values else ""


def card(title, position):
    classes = f"seasonal-anime js-anime-type-all js-anime-type-{CARD_TYPES.get(title.type, 0)}"
    classes += " r18" * title.is_adult + " kids" * ("Kids" in title.demographics)
    start = (title.start_date or "").replace("-", "").ljust(8, "0")
    genres = "".join(f'<span class="genre">{link}</span>' for link in links(title.genres, "genre"))
    image = escape(title.image_url or "https://cdn.myanimelist.net/img/sp/icon/apple-touch-icon-256.png")
    return f"""<div class="js-anime-category-producer {classes}"><div>
<div class="title"><div class="title-text"><h2 class="h2_anime_title">
<a href="{title.url}/x" class="link-title">{escape(title.title)}</a></h2></div>
<span class="js-members">{title.members or 0}</span><span class="js-score">{title.score or 0}</span>
<span class="js-start_date">{start}</span></div>
<div class="prodsrc"><div class="info"><span class="item">{written_date(title.start_date)}</span>
<span class="item"><span>{title.episodes or "?"} ep{"s" * (title.episodes != 1)}</span>,
<span>{round(title.duration_min or 0)} min </span></span></div></div>
<div class="genres js-genre">{genres}</div></div>
<div class="image"><img {"src" if position < 12 else "data-src"}="{image}"></div>
<div class="synopsis js-synopsis"><p class="preline">{escape(title.synopsis or "(No synopsis yet.)")}</p>
<div class="properties">{card_property("Studio", links(title.studios, "producer") or ["Unknown"])}
{card_property("Source", [escape(title.source or "")])}{card_property("Theme", links(title.themes, "genre"))}
{card_property("Demographic", links(title.demographics, "genre"))}</div></div></div>"""


def season_page(season, new, continuing):
    sections = {"TV (New)": [], "TV (Continuing)": continuing}
    for title in new:
        if title.type in CARD_TYPES:
            heading = {"TV": "TV (New)", "TV Special": "Special"}.get(title.type, title.type)
            sections.setdefault(heading, []).append(title)
    body = "".join(
        f'<div class="seasonal-anime-list js-seasonal-anime-list"><div class="anime-header">{heading}</div>'
        f"{''.join(card(title, position) for position, title in enumerate(titles))}</div>"
        for heading, titles in sections.items()
    )
    return page(f"{season.label} - Anime", body)


def related_entries(relations):
    """Prequels and sequels are tiles and the rest are rows, with a manga and an empty tile among them."""
    tile = '<div class="entry"><div class="relation">{} (TV)</div><div class="title">{}</div></div>'
    tiles = [tile.format("Adaptation", f'<a href="{HOME}/manga/7/x">x</a>'), '<div class="entry"></div>']
    rows = []
    for relation in relations:
        kind = RELATIONS.get(relation.relation, relation.relation).replace("_", " ").title()
        link = f'<a href="{HOME}/anime/{relation.related_id}/x">x</a>'
        if relation.relation in ("prequel", "sequel"):
            tiles.append(tile.format(kind, link))
        else:
            rows.append(f'<tr><td>{kind}:</td><td><ul class="entries"><li>{link} (TV)</li></ul></td></tr>')
    return (
        '<h2 id="related_entries">Related Entries</h2><div class="related-entries">'
        f'<div class="entries-tile">{"".join(tiles)}</div>'
        f'<table class="entries-table">{"".join(rows)}</table></div>'
    )


def title_page(title, relations):
    hours, minutes = divmod(round(title.duration_min or 0), 60)
    facts = {
        "Synonyms": escape(", ".join(title.synonyms)),
        "Japanese": escape(title.title_japanese or ""),
        "English": escape(title.title_english or ""),
        "Type": title.type or "Unknown",
        "Episodes": title.episodes or "Unknown",
        "Status": title.status,
        "Aired": f"{written_date(title.start_date)} to {written_date(title.end_date)}",
        "Premiered": title.season and f"<a>{title.season.title()} {title.year}</a>",
        "Studios": ", ".join(links(title.studios, "producer")) or "None found, <a>add some</a>",
        "Source": escape(title.source or "Unknown"),
        "Genres": ", ".join(links(title.genres, "genre")),
        "Themes": ", ".join(links(title.themes, "genre")),
        "Demographic": ", ".join(links(title.demographics, "genre")),
        "Duration": f"{hours} hr. " * bool(hours) + f"{minutes} min. per ep." * bool(minutes) or "Unknown",
        "Rating": escape("Rx - Hentai" if title.nsfw else title.age_rating or "None"),
        "Score": f"<span>{title.score or 'N/A'}</span><sup>1</sup> (scored by 100 users)",
        "Members": f"{title.members or 0:,}",
    }
    rows = "".join(
        f'<div class="spaceit_pad"><span class="dark_text">{label}:</span> {value}</div>'
        for label, value in facts.items()
        if value
    )
    story = escape(title.synopsis or "No synopsis information has been added to this title.")
    return page(
        title.title,
        f'<h1 class="title-name"><strong>{escape(title.title)}</strong></h1>'
        f'<div class="leftside"><img data-src="{escape(title.image_url or "")}">{rows}</div>'
        f'<p itemprop="description">{story}</p>{related_entries(relations) if relations else ""}',
    )


def users_page(names):
    cells = "".join(
        f'<td><div><a href="/profile/{name}">{name}</a></div>'
        f'<div class="picSurround"><a href="/profile/{name}"><img></a></div></td>'
        for name in names
    )
    return page("Users", f"<table><tr>{cells}</tr></table>")


def stats_page(holders, next_link):
    rows = "".join(
        f'<tr><td><a class="word-break" href="{HOME}/profile/{name}">{name}</a></td>'
        f"<td>{round(score) or '-'}</td><td>{STATUS_WORDS[status]}</td><td></td><td>Today</td></tr>"
        for name, score, status in holders
    )
    header = "<tr><td>Member</td><td>Score</td><td>Status</td><td>Eps Seen</td><td>Activity</td></tr>"
    more = f'<a href="{next_link}">Next Page</a>' if next_link else ""
    return page("Stats", f'{more}<table class="table-recently-updated">{header}{rows}</table>')


def export_xml(anime_list):
    """The bytes of an export of this list."""
    entries = "".join(
        f"<anime>\n<series_animedb_id>{anime_id}</series_animedb_id>\n"
        f"<series_title><![CDATA[Title {anime_id}]]></series_title>\n<my_score>{score:g}</my_score>\n"
        f"<my_status>{STATUS_WORDS[status]}</my_status>\n<my_comments><![CDATA[]]></my_comments>\n</anime>\n"
        for anime_id, score, status in anime_list.entries()
    )
    info = "<myinfo><user_name>someone</user_name><user_export_type>1</user_export_type></myinfo>"
    return (
        f'<?xml version="1.0" encoding="UTF-8" ?>\n<myanimelist>\n{info}\n{entries}</myanimelist>\n'.encode()
    )
