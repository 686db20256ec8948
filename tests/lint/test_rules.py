"""Walks the registry: every rule has a page, and the page's examples are true."""

import json

import jsonschema
import pytest
import yaml

from hookwright.lint import RULES, fix_all, lint
from hookwright.spec.schema import json_schema
from hookwright.starters import STARTERS
from scripts.generate_docs import DOCS
from tests.lint.cases import agent_level, findings, hook_set, rules

each_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)


@each_rule
def test_the_bad_example_breaks_this_rule_and_no_other(rule):
    found = findings(rule.bad, thorough=True)
    assert {finding.rule for finding in found} == {rule.name}
    assert all(f.severity == "note" for f in found if f.certainty == "guess")


@each_rule
def test_the_good_example_is_clean_and_fits_the_schema(rule):
    assert findings(rule.good, thorough=True) == []
    for document in yaml.safe_load_all(rule.good):
        jsonschema.validate(document, json_schema())


@pytest.mark.parametrize(
    "rule", [r for r in RULES.values() if any(f.fix for f in findings(r.bad))], ids=lambda r: r.name
)
def test_fixing_the_bad_example_leaves_it_clean_with_its_comments(rule):
    fixed = fix_all(hook_set(f"# Ours.\n{rule.bad}"), unsafe=True)["hook.yaml"]
    assert findings(fixed, thorough=True) == []
    assert fixed.startswith("# Ours.\n")


@pytest.mark.parametrize("key", STARTERS)
def test_a_starter_gets_no_warning(key):
    built = STARTERS[key].build({})
    found = lint(hook_set(agent_level(built.event, **built.fields)))
    assert [finding.message for finding in found if finding.severity != "note"] == []


@pytest.mark.parametrize("name", ["invalid-value", "unknown-key", "empty-matcher", "disabled-hook"])
def test_the_schema_refuses_what_an_editor_can_see(name):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(RULES[name].bad), json_schema())


def test_the_schema_command_prints_a_valid_schema(hookwright):
    schema = json.loads(hookwright("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    assert schema == json_schema()


def test_the_manuals_example_of_ignoring_works():
    example = (DOCS / "lint.md").read_text(encoding="utf-8").split("```yaml\n")[1].split("```")[0]
    assert rules(example) == []
    assert rules(example.replace("hookwright:", "")) == ["matcher-matches-nothing"]
