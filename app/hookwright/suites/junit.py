"""Results as JUnit XML, for a CI system's test tab."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from hookwright.suites.results import Result

# XML 1.0 cannot hold these even as references.
_ILLEGAL = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def junit(results: Iterable[Result]) -> str:
    root = Element("testsuites", name="hookwright")
    suites: dict[str, Element] = {}
    for result in results:
        case = result.case
        if case.suite not in suites:
            suites[case.suite] = SubElement(root, "testsuite", name=case.suite)
        place = {"classname": case.suite, "file": case.suite, "line": str(case.line)}
        time = f"{result.seconds:.3f}"
        element = SubElement(suites[case.suite], "testcase", place, name=case.title, time=time)
        if result.failures:
            failure = SubElement(element, "failure", type=result.status, message=result.failures[0])
            failure.text = "\n".join(result.failures)
        if notes := result.notes:
            SubElement(element, "system-out").text = "\n".join(notes)
    for group in (root, *suites.values()):
        cases = group.findall(".//testcase")
        group.set("tests", str(len(cases)))
        group.set("failures", str(len(group.findall(".//failure"))))
        group.set("errors", "0")
        group.set("time", f"{sum(float(case.attrib['time']) for case in cases):.3f}")
    indent(root)
    xml = '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode")
    return _ILLEGAL.sub(lambda found: f"\\u{ord(found[0]):04x}", xml)
