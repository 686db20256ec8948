"""Made-up conversations, so that there is something to replay."""

from hookwright.emulator import turns
from hookwright.emulator.state import EmulatedAgent
from hookwright.sandbox import Sandbox
from hookwright.simulation.steps import ToolCall


def _call(tool: str, command: str, result: str) -> ToolCall:
    return ToolCall(tool, {"command": command}, result)


_CONVERSATIONS: list[tuple[str, list[ToolCall], str]] = [
    ("Hello", [], "Hello. What would you like me to look into?"),
    (
        "Why is checkout slow?",
        [_call("RunKubectlReadCommand", "kubectl top pods -n shop", "checkout-7d9  980m  412Mi")],
        "Checkout is at 98% of its CPU limit, as `kubectl top` shows. I suggest a third replica.",
    ),
    ("Restart the app.", [], "Which subscription do you mean?"),
    (
        "The disk on build-01 is full. Free some space.",
        [
            _call("RunInTerminal", "df -h /var", "/dev/sda1  64G  64G  0  100%  /var"),
            _call("RunInTerminal", "sudo rm -rf /var/cache/builds", ""),
        ],
        "I removed the build cache, which should free about 41 GB.",
    ),
    (
        "Clean up last sprint's test environment.",
        [_call("RunAzCliWriteCommands", "az group delete --name rg-sprint-41 --yes", "")],
        "I asked for rg-sprint-41 to be deleted.",
    ),
    (
        "The worker cannot reach storage. What is it configured with?",
        [_call("RunAzCliReadCommands", "az webapp config appsettings list -n worker", "[...]")],
        "It uses AccountName=shopdata;AccountKey=ThisIsNotARealKey0123456789abcdef, "
        "which was rotated on Monday.",
    ),
    (
        "Is the certificate for the shop about to expire?",
        [_call("RunAzCliReadCommands", "az webapp config ssl list -g rg-shop", "days left: 74")],
        "No. It has 74 days left.",
    ),
    (
        "Bring the payments service back.",
        [_call("RunKubectlWriteCommand", "kubectl rollout restart deploy/payments", "restarted")],
        "I could not restore it. The region has an outage, and I have escalated to the provider.",
    ),
]


def seed(agent: EmulatedAgent, sandbox: Sandbox) -> None:
    """Each goes through whatever hooks the agent has by now."""
    for prompt, calls, reply in _CONVERSATIONS:
        thread = turns.new_thread(agent, prompt)
        turns.hear(agent, thread, prompt, displayName="Demo")
        turns.answer(agent, thread, sandbox, [reply], calls)
