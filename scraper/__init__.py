"""MyAnimeList and AniList: one polite HTTP client, and parsers that are pure functions."""
