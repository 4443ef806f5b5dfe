"""Titles and lists in the JSON of MAL's API, MAL's load.json and AniList."""

import re

from data.genres import LABELS
from data.lists import Status

RATINGS = {"G": "g", "PG": "pg", "PG-13": "pg_13", "R": "r", "R+": "r+", "Rx": "rx"}
RELATIONS = {"parent": "parent_story", "alternative": "alternative_version"}
ANILIST_STATUSES = {
    Status.WATCHING: "CURRENT",
    Status.COMPLETED: "COMPLETED",
    Status.ON_HOLD: "PAUSED",
    Status.DROPPED: "DROPPED",
    Status.PLAN_TO_WATCH: "PLANNING",
}
ANILIST_SCALES = {"POINT_100": 10, "POINT_10_DECIMAL": 1, "POINT_10": 1, "POINT_5": 0.5}


def label_id(label):
    return LABELS.index(label) + 1 if label in LABELS else 999


def field_names(fields):
    return set(re.sub(r"\{[^}]*\}", "", fields).split(","))


def snake(words):
    return re.sub("[ -]", "_", words.lower()) if words else None


def is_gray(title):
    return title.is_adult or "Ecchi" in title.genres


def api_node(title, fields):
    node = {"id": title.anime_id, "title": title.title}
    if title.image_url:
        node["main_picture"] = {"medium": title.image_url, "large": title.image_url}
    if not fields - {"list_status", ""}:
        return node
    optional = {
        "alternative_titles": {
            "synonyms": list(title.synonyms),
            "en": title.title_english or "",
            "ja": title.title_japanese or "",
        },
        "media_type": snake(title.type) or "unknown",
        "status": snake(title.status),
        "num_episodes": title.episodes or 0,
        "average_episode_duration": round((title.duration_min or 0) * 60),
        "start_season": {"year": title.year, "season": title.season} if title.year and title.season else None,
        "start_date": title.start_date,
        "end_date": title.end_date,
        "genres": [{"id": label_id(label), "name": label} for label in title.labels],
        "studios": [{"id": 1, "name": studio} for studio in title.studios],
        "source": snake(title.source),
        "rating": RATINGS.get((title.age_rating or "").split(" ")[0]),
        "nsfw": "black" if title.is_adult else "gray" if is_gray(title) else "white",
        "mean": title.score,
        "num_list_users": title.members or 0,
        "synopsis": title.synopsis or "",
    }
    return node | {name: value for name, value in optional.items() if name in fields and value is not None}


def api_relation(relation, related):
    kind = RELATIONS.get(relation.relation, relation.relation)
    return {
        "node": api_node(related, set()),
        "relation_type": kind,
        "relation_type_formatted": kind.replace("_", " ").capitalize(),
    }


def api_list_row(title, score, status, fields):
    row = {"node": api_node(title, fields)}
    if "list_status" in fields:
        row["list_status"] = {
            "status": status.name.lower(),
            "score": round(score),
            "num_episodes_watched": 0,
            "is_rewatching": False,
            "updated_at": "2022-09-19T03:24:56+00:00",
        }
    return row


def site_list_row(title, score, status):
    return {
        "status": int(status),
        "score": round(score),
        "tags": "",
        "is_rewatching": "" if title.anime_id % 2 else 0,
        "num_watched_episodes": 0,
        "anime_title": int(title.title) if re.fullmatch("[1-9][0-9]{0,8}", title.title) else title.title,
        "anime_num_episodes": title.episodes or 0,
        "anime_id": title.anime_id,
        "anime_studios": None,
        "anime_score_val": title.score or 0,
        "anime_url": f"/anime/{title.anime_id}/x",
        "anime_image_path": title.image_url,
        "anime_media_type_string": title.type,
        "notes": "",
    }


def anilist_collection(entries, query):
    """Unless a format is asked for, scores are out of five. Custom lists repeat or hide entries."""
    asked = re.search(r"score\s*\(\s*format:\s*(\w+)", query)
    scale = ANILIST_SCALES[asked[1] if asked else "POINT_5"]
    groups = {"Custom": []}
    for position, (anime_id, score, status) in enumerate(entries):
        name = ANILIST_STATUSES[status]
        media = {"id": anime_id + 100_000, "idMal": anime_id}
        row = {"status": name, "score": round(score * scale, 1), "media": media}
        if position % 10 != 0:
            groups.setdefault(name, []).append(row)
        if position % 5 == 0:
            groups["Custom"].append(row)
    lists = [{"name": name, "entries": rows} for name, rows in groups.items() if rows]
    return {"data": {"MediaListCollection": {"lists": lists}}}


def anilist_error(message, status):
    return {"errors": [{"message": message, "status": status}], "data": {"MediaListCollection": None}}
