CREATE TABLE renga_schema (version BIGINT NOT NULL);
INSERT INTO renga_schema VALUES (0);

-- The revision rises with every change to a guild's counts, which tells a process that its cache is behind.
CREATE TABLE guilds (
    id BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL
) {clustered};

-- Small numbers for Discord's channel IDs, which would cost a quarter more disk in every transition.
CREATE TABLE channels (
    id {serial},
    guild BIGINT NOT NULL,
    discord_id BIGINT NOT NULL,
    UNIQUE (guild, discord_id)
);

-- A member has a Discord ID and no label, a named author a label and no ID, and the server neither.
CREATE TABLE styles (
    id {serial},
    guild BIGINT NOT NULL,
    member BIGINT NOT NULL,
    label TEXT NOT NULL,
    name TEXT NOT NULL,
    folded TEXT NOT NULL,
    handle TEXT NOT NULL,
    named_at BIGINT NOT NULL,
    UNIQUE (guild, member, label)
);
CREATE INDEX styles_by_name ON styles (guild, folded);
CREATE INDEX styles_by_member ON styles (member) WHERE member <> 0;
CREATE INDEX styles_by_handle ON styles (guild, handle) WHERE handle <> '';

-- The cleaned text is kept because Discord reports a deletion by ID alone.
-- `key` is Discord's ID, or a negative digest. `source` is the Discord channel or thread, or 0.
CREATE TABLE messages (
    id {serial},
    guild BIGINT NOT NULL,
    key BIGINT NOT NULL,
    channel BIGINT NOT NULL,
    source BIGINT NOT NULL,
    style BIGINT NOT NULL,
    book BIGINT NOT NULL,
    sent BIGINT NOT NULL,
    edited BIGINT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (guild, key)
);
CREATE INDEX messages_by_style ON messages (style);
CREATE INDEX messages_by_channel ON messages (channel);
CREATE INDEX messages_by_source ON messages (source, key) WHERE source <> 0;
-- Chat that was imported without IDs gives way to the same period read from Discord.
CREATE INDEX messages_without_id ON messages (source, sent) WHERE key < 0 AND source <> 0;

CREATE TABLE words (
    id {serial},
    guild BIGINT NOT NULL,
    text TEXT NOT NULL,
    folded TEXT NOT NULL,
    count BIGINT,
    UNIQUE (guild, text)
);
CREATE INDEX words_by_folded ON words (guild, folded);

-- The model. Word 0 is a sentence's edge, and word -1 a gap where something was removed.
-- `mark` sums the fingerprints of the sentences counted, which tells a quote from a splice.
-- Sums are never null, here or in words. Saying so would make SQLite journal each statement that adds to them.
CREATE TABLE transitions (
    style BIGINT NOT NULL,
    word BIGINT NOT NULL,
    previous BIGINT NOT NULL,
    next BIGINT NOT NULL,
    channel BIGINT NOT NULL,
    count BIGINT,
    mark BIGINT,
    PRIMARY KEY (style, word, previous, next, channel)
) {clustered};

-- How much each style has learned in each channel. Style 0 is everything in the channel.
CREATE TABLE tallies (
    style BIGINT NOT NULL,
    channel BIGINT NOT NULL,
    messages BIGINT NOT NULL,
    transitions BIGINT NOT NULL,
    PRIMARY KEY (style, channel)
) {clustered};

-- What must not be learned again: a message, a deleted channel or thread, or what a member wrote up to `at`.
CREATE TABLE erasures (
    guild BIGINT NOT NULL,
    kind BIGINT NOT NULL,
    id BIGINT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (guild, kind, id)
) {clustered};

-- Erasures that have begun and not yet ended.
CREATE TABLE erasing (
    guild BIGINT NOT NULL,
    scope TEXT NOT NULL,
    id BIGINT NOT NULL,
    label TEXT NOT NULL,
    PRIMARY KEY (guild, scope, id, label)
) {clustered};

-- Guilds whose deleted text may still lie in the file's free space, and since when.
CREATE TABLE unscrubbed (
    guild BIGINT PRIMARY KEY,
    since BIGINT NOT NULL,
    deletions BIGINT NOT NULL
) {clustered};

-- The servers that a bot account has been in. `left_at` is 0 while it still is.
CREATE TABLE presence (
    guild BIGINT PRIMARY KEY,
    bot BIGINT NOT NULL,
    left_at BIGINT NOT NULL
) {clustered};

-- A member's choice, on every server. What they wrote up to `erased_at` stays unlearned after an opt-in.
CREATE TABLE consents (
    member BIGINT PRIMARY KEY,
    choice TEXT NOT NULL,
    erased_at BIGINT NOT NULL
) {clustered};

-- Channel 0 is the whole server. These are Discord's channel IDs.
CREATE TABLE settings (
    guild BIGINT NOT NULL,
    channel BIGINT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (guild, channel, name)
) {clustered};

-- `blocked` is 0 where a server has lifted one of the default entries.
CREATE TABLE blocks (
    guild BIGINT NOT NULL,
    phrase TEXT NOT NULL,
    blocked BIGINT NOT NULL,
    PRIMARY KEY (guild, phrase)
) {clustered};

-- How far the history of a Discord channel or thread has been read.
CREATE TABLE cursors (
    guild BIGINT NOT NULL,
    source BIGINT NOT NULL,
    name TEXT NOT NULL,
    position BIGINT NOT NULL,
    PRIMARY KEY (guild, source, name)
) {clustered};
