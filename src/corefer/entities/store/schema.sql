-- For users' queries. docs/entities.md describes these five.
CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    digest TEXT NOT NULL,
    words TEXT NOT NULL
);
CREATE TABLE entities (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT,
    type TEXT,
    merged_into INTEGER
);
CREATE TABLE aliases (
    entity INTEGER NOT NULL,
    alias TEXT NOT NULL,
    folded TEXT NOT NULL,
    UNIQUE (entity, alias)
);
CREATE TABLE mentions (
    document INTEGER NOT NULL,
    entity INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE TABLE merges (
    entity INTEGER NOT NULL,
    earlier INTEGER NOT NULL,
    later INTEGER NOT NULL,
    earlier_name TEXT NOT NULL,
    later_name TEXT NOT NULL,
    reason TEXT NOT NULL,
    confidence REAL NOT NULL
);
CREATE INDEX entities_by_successor ON entities (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX aliases_by_folded ON aliases (folded);
CREATE INDEX mentions_by_document ON mentions (document);
CREATE INDEX mentions_by_entity ON mentions (entity, document);
CREATE INDEX merges_by_entity ON merges (entity, later);
CREATE INDEX merges_by_earlier ON merges (earlier);
CREATE INDEX merges_by_later ON merges (later);

-- For merging. A part is an entity of one document; a form is a part without its mentions, as JSON.
CREATE TABLE parts (
    document INTEGER NOT NULL,
    place INTEGER NOT NULL,
    cluster INTEGER NOT NULL,
    entity INTEGER NOT NULL,
    form TEXT NOT NULL,
    PRIMARY KEY (document, place)
) WITHOUT ROWID;
CREATE TABLE forms (
    entity INTEGER NOT NULL,
    form TEXT NOT NULL,
    documents INTEGER NOT NULL,
    UNIQUE (entity, form)
);
CREATE TABLE lost_words (
    entity INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (entity, checksum)
) WITHOUT ROWID;
CREATE TABLE keys (
    key TEXT NOT NULL,
    document INTEGER NOT NULL,
    place INTEGER NOT NULL,
    PRIMARY KEY (key, document, place)
) WITHOUT ROWID;
CREATE INDEX parts_by_entity ON parts (entity, document, cluster);
CREATE INDEX keys_by_document ON keys (document);
