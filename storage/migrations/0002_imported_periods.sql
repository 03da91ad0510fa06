-- Chat that was imported without IDs gives way to the same period read from Discord.
CREATE INDEX messages_without_id ON messages (source, sent) WHERE key < 0 AND source <> 0;
