"""SQL, and the JavaScript of MongoDB's shell."""

import re

from hookwright.effects.parts import (
    CHANGE,
    DESTROY,
    READ,
    UNKNOWN,
    UNRESOLVED,
    Impact,
    Parts,
    word_set,
)
from hookwright.effects.verbs import verb_effect

SQL_NOISE = r"""--.*|/\*(?s:.*?)(?:\*/|\Z)|'[^']*'|"[^"]*"|`[^`]*`"""
SQL_REMOVAL = r"\b(?:delete|truncate|drop(?! default))\b(?: \w+)?"
SQL_LOOK_ALIKES = r"\b(?:(?:on|or|for|do|after|before) (?:delete|update|nothing)|drop not null)"
SQL_READS = word_set(
    "select with show describe desc values table use set begin commit rollback go declare"
)
SQL_CHANGES = word_set("""
    insert update merge into create alter grant revoke vacuum reindex refresh kill copy global
    setval pg_terminate_backend pg_cancel_backend pg_reload_conf pg_stat_reset
""")
MONGO_READS = word_set(
    "aggregate sort limit skip pretty print printjson distinct current server to"
)


def statement_impact(words: list[str]) -> Impact:
    text = re.sub(SQL_LOOK_ALIKES, "", " ".join(words))
    subject = "SQL " + " ".join(words[:1]).upper()
    if words[0] == "show" or (words[0] == "explain" and "analyze" not in words):
        return Impact(READ, subject)
    if words[0] not in ("grant", "revoke") and (removal := re.search(SQL_REMOVAL, text)):
        return Impact(DESTROY, "SQL " + removal[0].upper())
    if words[0] == "update" and "where" not in words:
        return Impact(DESTROY, "SQL UPDATE of every row")
    if {"exec", "execute", "call", "do", "pg_drop_replication_slot"} & set(text.split()):
        is_report = text.startswith(("exec sp_who", "exec sp_help"))
        return Impact(READ if is_report else UNKNOWN, subject)
    if SQL_CHANGES & set(text.split()) or words[0] == "analyze":
        return Impact(CHANGE, subject)
    is_listing = re.match(r"\\(?:d|l|x|c$|conninfo|timing)|\.(?:tables|schema)|explain", words[0])
    return Impact(READ if words[0] in SQL_READS or is_listing else UNKNOWN, subject)


def read_sql(text: str) -> Parts:
    for statement in re.split(r";|\n(?=\\)", re.sub(SQL_NOISE, " ", text).lower()):
        if words := re.findall(r"[\\.$]?\w+|\\!", statement):
            impact = statement_impact(words)
            impact.statement = statement.split()
            yield impact


def read_mongo(text: str) -> Parts:
    if UNRESOLVED in text:
        yield Impact(UNKNOWN, "a script that is not in the call")
    for method in re.findall(r"\b(\w+)\(", text):
        is_read = re.split("[A-Z]", method)[0] in MONGO_READS or method[0].isupper()
        effect = UNKNOWN if method.endswith("Command") else verb_effect(method)
        yield Impact(READ if is_read else DESTROY if "AndDelete" in method else effect, method)
