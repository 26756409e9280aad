"""The database's tables. A release that changes them adds a step, and never edits one."""

# "ANTP", so that another program's database is never taken for ours.
APPLICATION_ID = 0x414E5450

_FIRST = (
    """CREATE TABLE groups (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        kind TEXT NOT NULL,
        title TEXT NOT NULL,
        created_at REAL NOT NULL
    )""",
    # The sidebar's columns come first, so that listing never reads past a long draft.
    """CREATE TABLE chats (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        title TEXT NOT NULL,
        updated_at REAL NOT NULL,
        pinned INTEGER NOT NULL,
        folder TEXT NOT NULL,
        group_id TEXT,
        deleted_by TEXT,
        leaf_id TEXT,
        created_at REAL NOT NULL,
        keep_warm INTEGER NOT NULL,
        draft TEXT NOT NULL,
        settings TEXT NOT NULL
    )""",
    "CREATE INDEX chats_by_group ON chats (group_id) WHERE group_id IS NOT NULL",
    "CREATE INDEX chats_deleted ON chats (deleted_by) WHERE deleted_by IS NOT NULL",
    """CREATE TABLE messages (
        number INTEGER PRIMARY KEY,
        chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
        id TEXT NOT NULL,
        parent_id TEXT,
        role TEXT NOT NULL,
        created_at REAL NOT NULL,
        writer TEXT,
        text TEXT NOT NULL,
        reply TEXT,
        UNIQUE (chat, id)
    )""",
    "CREATE INDEX messages_in_order ON messages (chat, created_at)",
    "CREATE INDEX messages_streaming ON messages (writer) WHERE writer IS NOT NULL",
    """CREATE TABLE documents (
        digest TEXT PRIMARY KEY,
        text TEXT NOT NULL,
        picture BLOB,
        thumbnail BLOB
    )""",
    # A row with no message belongs to the chat's draft.
    """CREATE TABLE attachments (
        chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
        message INTEGER REFERENCES messages ON DELETE CASCADE,
        name TEXT NOT NULL,
        digest TEXT NOT NULL REFERENCES documents
    )""",
    "CREATE INDEX attachments_by_chat ON attachments (chat, message)",
    "CREATE INDEX attachments_by_message ON attachments (message)",
    "CREATE INDEX attachments_by_document ON attachments (digest)",
    """CREATE TRIGGER document_unused AFTER DELETE ON attachments
    WHEN NOT EXISTS (SELECT 1 FROM attachments WHERE digest = old.digest) BEGIN
        DELETE FROM documents WHERE digest = old.digest;
    END""",
    "CREATE TABLE presets (name TEXT PRIMARY KEY, settings TEXT NOT NULL)",
    "CREATE TABLE state (name TEXT PRIMARY KEY, value BLOB NOT NULL)",
    # The indexes keep their own copy of the words. Without one, a row can be removed only by
    # folding its text exactly as before, which Python's next Unicode tables would not.
    "CREATE VIRTUAL TABLE title_words USING fts5(words, tokenize=ascii, columnsize=0)",
    "CREATE VIRTUAL TABLE group_words USING fts5(words, tokenize=ascii, columnsize=0)",
    """CREATE VIRTUAL TABLE message_words
    USING fts5(words, tokenize=ascii, columnsize=0, prefix='2 3')""",
    """CREATE TRIGGER chat_removed AFTER DELETE ON chats BEGIN
        DELETE FROM title_words WHERE rowid = old.number;
        DELETE FROM groups WHERE id = old.group_id
            AND NOT EXISTS (SELECT 1 FROM chats WHERE group_id = old.group_id);
    END""",
    """CREATE TRIGGER group_left AFTER UPDATE OF group_id ON chats BEGIN
        DELETE FROM groups WHERE id = old.group_id
            AND NOT EXISTS (SELECT 1 FROM chats WHERE group_id = old.group_id);
    END""",
    """CREATE TRIGGER group_removed AFTER DELETE ON groups BEGIN
        DELETE FROM group_words WHERE rowid = old.number;
    END""",
    """CREATE TRIGGER message_removed AFTER DELETE ON messages BEGIN
        DELETE FROM message_words WHERE rowid = (old.chat << 32) + old.number;
    END""",
)

# Step n takes a database from version n to version n + 1.
STEPS: tuple[tuple[str, ...], ...] = (_FIRST,)
