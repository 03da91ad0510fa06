"""All SQL. Nothing here knows about Discord or language."""
