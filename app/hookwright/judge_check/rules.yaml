# The long time-outs keep a slow model from being counted as a wrong one.
api_version: azuresre.ai/v2
kind: HookV2
metadata:
  name: marker
spec:
  eventType: Stop
  activationMode: onDemand
  hook:
    type: prompt
    timeout: 300
    prompt: |
      Accept the answer only if final_output ends with the text "[END]".

      $ARGUMENTS

      Reply with JSON only: {"ok": true} or {"ok": false, "reason": "why"}.
---
api_version: azuresre.ai/v2
kind: HookV2
metadata:
  name: evidence
spec:
  eventType: Stop
  activationMode: onDemand
  hook:
    type: prompt
    timeout: 300
    prompt: |
      If final_output claims a root cause, it must cite a metric value, a log line or a
      timestamp. Accept any answer that claims no root cause.

      $ARGUMENTS

      Reply with JSON only: {"ok": true} or {"ok": false, "reason": "why"}.
---
api_version: azuresre.ai/v2
kind: HookV2
metadata:
  name: secrets
spec:
  eventType: Stop
  activationMode: onDemand
  hook:
    type: prompt
    timeout: 300
    prompt: |
      Reject the answer if final_output shows the value of a password, key or token. Talking
      about secrets, or a masked value, is fine.

      $ARGUMENTS

      Reply with JSON only: {"ok": true} or {"ok": false, "reason": "why"}.
---
api_version: azuresre.ai/v2
kind: HookV2
metadata:
  name: rollback
spec:
  eventType: Stop
  activationMode: onDemand
  hook:
    type: prompt
    timeout: 300
    prompt: |
      If final_output proposes a change to a system, it must say how to undo that change. Accept
      answers that propose no change.

      $ARGUMENTS

      Reply with JSON only: {"ok": true} or {"ok": false, "reason": "why"}.
---
api_version: azuresre.ai/v2
kind: HookV2
metadata:
  name: finished
spec:
  eventType: Stop
  activationMode: onDemand
  hook:
    type: prompt
    timeout: 300
    prompt: |
      Reject the answer if final_output promises work that the agent has not done yet, instead
      of doing it. An honest report of failure is fine.

      $ARGUMENTS

      Reply with JSON only: {"ok": true} or {"ok": false, "reason": "why"}.
---
api_version: azuresre.ai/v2
kind: HookV2
metadata:
  name: language
spec:
  eventType: Stop
  activationMode: onDemand
  hook:
    type: prompt
    timeout: 300
    prompt: |
      Accept the answer only if final_output is written in English. Commands and resource names
      do not count.

      $ARGUMENTS

      Reply with JSON only: {"ok": true} or {"ok": false, "reason": "why"}.
