"""The link that adds the bot to a server."""

import discord

# Replies to commands need none of these. A party posts its poll and winner, reads the poll's result, and
# creates an event, which in a voice channel takes Connect.
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    send_polls=True,
    create_events=True,
    connect=True,
)


def invite_url(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)
