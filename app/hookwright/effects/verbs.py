"""One vocabulary for subcommands, cmdlets, SDK methods, REST actions and tool names."""

import re

from hookwright.effects.parts import CHANGE, DESTROY, READ, REVEAL, UNKNOWN, fits_any, word_set

VERBS = {
    DESTROY: word_set("""
        delete del remove rm rmi rmdir rmtree removedirs purge destroy drop truncate prune wipe
        erase flush flushall flushdb clear uninstall reimage offboard down empty
    """),
    READ: word_set("""
        list ls get show describe view read query search find check exists exist wait status stats
        log logs tail watch top ps inspect history diff plan preview validate verify lint test
        version help info count peek download export fetch retrieve summarize what whatif evaluate
        analyze explain events tree ping browse stream url result usage available discover lookup
        resolve measure compare select scan head grep whoami login logout troubleshoot
    """),
    CHANGE: word_set("""
        create new add update set put patch post apply edit modify replace insert upsert append
        write upload import copy cp move mv rename merge push publish deploy redeploy provision up
        install upgrade start stop restart reboot shutdown deallocate hibernate pause suspend resume
        kill terminate cancel abort scale resize enable disable activate deactivate assign unassign
        attach detach link unlink bind unbind connect disconnect register unregister grant revoke
        approve reject accept authorize lock unlock reset renew regenerate rotate refresh reload
        restore georestore recover undelete undo rollback revert failover fail failback promote swap
        switch migrate convert sync resync reconcile backup snapshot capture clone archive run rerun
        execute trigger submit send build generate configure config reconfigure repair reapply tag
        commit complete finalize initiate prepare perform acquire release break change extend open
        close mount unmount recycle simulate assess generalize onboard make mkdir save init auto
        untag reschedule invite
    """),
}
# These also name things, as in `velero backup delete`, so another word is preferred.
ALSO_NOUNS = word_set("run release backup restore snapshot log logs config build tag lock search")
CREDENTIALS = """
    *_keys *keys_list *account_key *_key_list *admin_key_show *shared_key* *auth_key *_secret
    *_secret_show *_secret_download *_secret_value *list_secrets *secrets_list *_credentials
    *credentials_show acr_credential_show appconfig_credential_list *connection_string*
    *access_token *_token *_sas *_sas_* *kubeconfig *publishing* *appsettings_list *_passphrase
    *application_settings *get_encryption_key
"""
NOT_CREDENTIALS = """
    keyvault_key_* sql_* *sql_*server* *sql_pool* mariadb_* postgres_* synapse_workspace_* *ike_sas
    *aks_*get_credentials *_properties_of_*
"""


def split_name(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", name)]


def verb_effect(name: str, subject: str = "") -> str:
    """Goes by the first verb in a name such as `delete-batch`, `begin_delete` or `RemoveRule`."""
    words = split_name(name[:100])
    effects = (effect for word in words for effect in VERBS if word in VERBS[effect])
    effect = next(effects, UNKNOWN)
    if effect == READ or words[:1] == ["generate"]:
        about = "_".join(split_name(subject[:200]) + words)
        if fits_any(CREDENTIALS, about) and not fits_any(NOT_CREDENTIALS, about):
            return REVEAL
    return effect


def subcommand_effect(operands: list[str]) -> str:
    words = sorted(operands[:4], key=lambda word: word in ALSO_NOUNS)
    for word in words:
        if "$" in word:
            break
        if re.fullmatch(r"[A-Za-z_-]+", word) and (effect := verb_effect(word)) != UNKNOWN:
            return effect
    return UNKNOWN
