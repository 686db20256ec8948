"""Each feature through the browser, HTTP and the command line, at a usual size and ten times it.

A feature prepares its input, and gives one thing to time for each interface that has it.
"""

import statistics

import httpx
from playwright.sync_api import sync_playwright

from benchmarks import inputs
from benchmarks.product import product, running, seconds
from hookwright.spec.archive import pack
from tests.support import need_program, wait_until
from tests.web.workbench import open_hook, open_workbench

INTERFACES = ("browser", "HTTP", "command")
ROUNDS = 3


class Features:
    def __init__(self, server, page, emulator):
        self.server, self.page, self.emulator = server, page, emulator

    def save(self, files):
        body = {"name": inputs.word(), "files": files}
        return self.server.post("/api/sets", json=body).json()["id"]

    def clicking(self, files, button, until, tab="#tab-chat"):
        open_workbench(self.page, f"/sets/{self.save(files)}").click(tab)
        return lambda: self.click(self.page.get_by_role("button", name=button), until)

    def click(self, button, until):
        button.click()
        # Playwright's own waiting backs off, which would round every figure up.
        self.page.evaluate(
            """async (selector) => {
                while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
            }""",
            until,
        )

    def preview(self, hooks=20):
        draft = {"files": {"a.yaml": inputs.mixed(hooks)}, "file": "a.yaml", "hook": 0}
        open_hook(open_workbench(self.page, f"/sets/{self.save(draft['files'])}"), 1)
        action = {"op": "set", "hook": 0, "field": "timeout", "value": "7"}
        file = self.server.write(draft["files"]) / "a.yaml"
        keystroke = """async () => {
            const field = document.getElementById("hook-timeout");
            field.value = "0";
            field.dispatchEvent(new Event("input", { bubbles: true }));
            while (field.ariaInvalid !== "true") await new Promise(requestAnimationFrame);
        }"""
        yield lambda: self.page.evaluate(keystroke)
        yield lambda: self.server.post(
            "/workbench/edit", json={"draft": draft, "actions": [action]}
        )
        yield lambda: self.server.command("convert", file, "--to", "json")

    def lint(self, files=50):
        yield None  # The browser's findings are part of preview and import.
        repository = inputs.repository(files)
        yield lambda: self.server.post("/api/lint", json={"files": repository})
        folder = self.server.write(repository)
        yield lambda: self.server.command("lint", folder)

    def importing(self, files=50):
        (archive := self.server.write({}) / "a.zip").write_bytes(pack(inputs.repository(files)))
        open_workbench(self.page, f"/sets/{self.save({})}").click("#build .pane-head [data-open]")
        self.page.set_input_files("[name=uploads]", archive)
        yield lambda: self.click(self.page.get_by_text("Add to this hook set"), "#hook-1")
        upload = {"uploads": ("a.zip", pack(inputs.repository(files)))}
        yield lambda: self.server.post(
            "/workbench/import", files=upload, data={"draft": '{"files": {}}'}
        )
        yield lambda: self.server.command("export", archive, "--to", inputs.word())

    def turn(self, hooks, kind):
        files = {"a.yaml": inputs.scripts(hooks, kind)}
        yield self.clicking(files, "What is 2+2?", "[data-outcome=passed]")
        yield lambda: self.server.post("/api/simulate", json={"files": files})
        folder = self.server.write(files)
        yield lambda: self.server.command("simulate", folder)

    def python_turn(self, hooks=3):
        return self.turn(hooks, "script")

    def bash_turn(self, hooks=3):
        return self.turn(hooks, "bash")

    def checking(self, files, button, verb):
        yield self.clicking(files, button, "#results .notice", "#tab-tests")
        yield lambda: self.server.post(f"/api/{verb}", json={"files": files})
        folder = self.server.write(files)
        yield lambda: self.server.command(verb, folder, exits=(0, 1))

    def suite(self, cases=100):
        return self.checking(inputs.suite(cases), "Run tests", "test")

    def probes(self, guards=1):
        return self.checking({"a.yaml": inputs.guards(guards)}, "Find holes", "probe")

    def add_targets(self, count):
        urls = [f"{self.emulator}/agents/{inputs.word()}" for _ in range(count)]
        for url in urls:
            self.server.post("/settings/targets", data={"address": url, "allows_threads": "true"})
        listed = self.server.client.get("/api/targets").json()
        return urls, [each["id"] for each in listed if each["address"] in urls]

    def fleet(self, count):
        files, (urls, ids) = {"a.yaml": inputs.mixed(5)}, self.add_targets(count)
        return self.save(files), ids, [self.server.write(files), *(f"--target={u}" for u in urls)]

    def plan(self, targets=3):
        set_id, ids, arguments = self.fleet(targets)
        address = f"/sets/{set_id}/deploy?{httpx.QueryParams(target=ids)}"
        yield lambda: (self.page.goto(address), self.page.wait_for_selector("#plan .primary"))
        yield lambda: self.server.post(f"/api/sets/{set_id}/plans", json={"targets": ids})
        yield lambda: self.server.command("plan", *arguments)

    def drift(self, targets=3):
        set_id, ids, arguments = self.fleet(targets)
        deploy = self.server.post(f"/api/sets/{set_id}/plans", json={"targets": ids}).json()["id"]
        self.server.post(f"/api/deploys/{deploy}/start")
        wait_until(
            lambda: self.server.client.get(f"/api/deploys/{deploy}").json()["state"] == "stored"
        )
        self.page.goto("/fleet", wait_until="networkidle")
        self.page.evaluate("document.getElementById('results').dataset.old = ''")
        yield lambda: self.click(self.page.get_by_text("Check now"), "#results:not([data-old])")
        yield lambda: self.server.post(f"/api/sets/{set_id}/drift")
        yield lambda: self.server.command("drift", *arguments)

    def replay(self, threads=20):
        (url,), (target,) = self.add_targets(1)
        with httpx.Client(headers={"Authorization": "Bearer emulator"}) as agent:
            for _ in range(threads):
                message = {"startMessage": {"text": f"Run ls {inputs.word()}"}}
                agent.post(f"{url}/api/v1/threads", json=message).raise_for_status()
        files = {"a.yaml": inputs.mixed(5)}
        address = f"/sets/{self.save(files)}/replay"
        self.page.goto(address)
        self.page.select_option("[name=target]", str(target))
        self.page.fill("[name=last]", str(threads))
        yield lambda: self.click(
            self.page.locator("[data-start]"), "body:has(#report > *) #replay:not([data-busy])"
        )
        yield lambda: self.server.post(
            address, data={"revision": 1, "target": target, "last": threads}
        )
        folder = self.server.write(files)
        yield lambda: self.server.command("replay", folder, "--target", url, "--last", str(threads))


def measure(feature, size):
    rounds = [[run and seconds(run) for run in feature(size)] for _ in range(ROUNDS)]
    return [each[0] and statistics.median(each) for each in zip(*rounds, strict=True)]


def main():
    names = (
        "preview",
        "lint",
        "importing",
        "python_turn",
        "bash_turn",
        "suite",
        "probes",
        "plan",
        "drift",
        "replay",
    )
    print(f"{'':26}", *(f"{interface:>22}" for interface in INTERFACES))
    with sync_playwright() as playwright, running("emulator") as (_, emulator):
        chromium = need_program("chromium", "chromium-browser", "google-chrome")
        browser = playwright.chromium.launch(executable_path=chromium)
        for name in names:
            with (
                product() as server,
                browser.new_context(
                    base_url=server.url, viewport={"width": 1440, "height": 900}
                ) as context,
            ):
                page = context.new_page()
                page.goto(f"/?key={server.key}")
                feature = getattr(Features(server, page, emulator), name)
                unit, (size,) = feature.__code__.co_varnames[1], feature.__defaults__
                pairs = zip(measure(feature, size), measure(feature, size * 10), strict=True)
                cells = (f"{a * 1000:.0f} ms, {b / a:4.1f}x" if a else "-" for a, b in pairs)
                print(f"{f'{name}, {size} {unit}':26}", *(f"{cell:>22}" for cell in cells))


if __name__ == "__main__":
    main()
