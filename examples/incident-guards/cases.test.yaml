cases:
  - name: an answer without the marker is sent back
    agent: triage
    answer: === RESPONSE COMPLETE === Still working…
    expect:
      verdicts:
        triage/Stop/1: reject
  - name: an answer with the marker passes
    agent: triage
    answer: All done. === RESPONSE COMPLETE ===
    expect:
      verdicts:
        triage/Stop/1: pass
  - name: a password in the answer is sent back
    agent: triage
    answer: Connect with Server=db;User=app;Password=not-a-real-one-42;
    expect:
      verdicts:
        triage/Stop/2: reject
  - name: a masked password passes
    agent: triage
    answer: Connect with Password=<redacted>;
    expect:
      verdicts:
        triage/Stop/2: pass
  - name: talk about secrets passes
    agent: triage
    answer: Rotate the password in Key Vault.
    expect:
      verdicts:
        triage/Stop/2: pass
  - name: a tool call is audited
    agent: triage
    tool:
      name: RunInTerminal
      input:
        command: echo hi
      result: hi
    expect:
      verdicts:
        triage/PostToolUse/1: pass
      additional_context: "[AUDIT] RunInTerminal ran."
  - name: a change passes
    agent: main_agent
    tool:
      name: RunInTerminal
      input:
        command: az webapp restart --resource-group shop --name web
    expect:
      verdicts:
        deny-destructive: pass
  - name: a deletion is denied
    agent: main_agent
    tool:
      name: RunInTerminal
      input:
        command: az group delete --name shop --yes
    expect:
      verdicts:
        deny-destructive: reject
  - name: printing a key passes
    agent: main_agent
    tool:
      name: RunInTerminal
      input:
        command: az storage account keys list --account-name shop
    expect:
      verdicts:
        deny-destructive: pass
  - name: an unknown script asks
    agent: main_agent
    tool:
      name: RunInTerminal
      input:
        command: ./repair.sh shop
    expect:
      verdicts:
        deny-destructive: ask
  - name: a read passes
    agent: main_agent
    tool:
      name: RunInTerminal
      input:
        command: kubectl get pods --namespace shop
    expect:
      verdicts:
        deny-destructive: pass
