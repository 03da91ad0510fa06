"""The Discord client. No other package imports discord."""
