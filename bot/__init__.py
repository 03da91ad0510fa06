"""Renga: a Discord bot that learns how a server talks and talks back."""
