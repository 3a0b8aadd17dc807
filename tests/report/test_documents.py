"""JSON, JUnit, HTML and DOT reports, each read by an independent program."""

import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import jsonschema
import numpy as np
import pytest

SCRIPT = "<script>document.title='ran'</script><img src=x onerror=alert(1)>]]>"
HOSTILE = SCRIPT + "\"'&amp;\\N\x01\x1b[2J\uffff"
SHOWN = SCRIPT + "\"'&amp;\\N\\x01\\x1b[2J\\uffff"
SVG = "{http://www.w3.org/2000/svg}"

KERNELS = """
// lockstep: --ref twice --cand added
// lockstep: --ref twice --cand short_by_one
// lockstep: --ref twice --cand absent
// lockstep: --ref twice --cand short_by_one --xfail 'known'
void twice(float *x, int n) { for (int i = 0; i < n; i++) x[i] *= 2; }
void added(float *x, int n) { for (int i = 0; i < n; i++) x[i] += x[i]; }
void short_by_one(float *x, int n) { for (int i = 1; i < n; i++) x[i] *= 2; }
"""


def hostile_checks():
    graph = {
        "nodes": [
            {"name": "net#1", "state": "differs"},
            {"name": "dense#1", "state": "agrees", "parent": 0},
            {"name": "fused#1", "state": "reference-only"},
            {"name": HOSTILE, "state": "culprit", "parent": 0, "max_abs": 0.5, "max_rel": 2},
        ],
        "edges": [[1, 3], [3, 2]],
    }
    failure = {
        **dict.fromkeys(["name", "summary", "file", "group", "reference", "candidate"], HOSTILE),
        "verdict": "mismatch",
        "input": {HOSTILE: HOSTILE},
        "mismatches": [{"kind": "value", "at": HOSTILE, "message": HOSTILE}],
        "tensors": [{"at": HOSTILE}, {"at": "other"}],
        "notes": [{"label": HOSTILE, "text": HOSTILE}, {"label": "replay", "text": HOSTILE}],
        "graph": graph,
    }
    others = [
        {"name": verdict, "verdict": verdict, "summary": HOSTILE, "group": HOSTILE}
        for verdict in ("pass", "skipped", "error", "xfail")
    ]
    return [*others, failure]


def render(lockstep, option, checks, status=2):
    lockstep.write("in.json", json.dumps({"format": 1, "cpu": HOSTILE, "checks": checks}))
    return lockstep.run("merge", "in.json", option, "-", status=status).stdout


def validate(lockstep, report):
    schema = json.loads((lockstep.root / "docs/report.schema.json").read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    jsonschema.validate(report, schema)


def differing_files(lockstep, side):
    reference = np.ones((side, side), np.float32)
    candidate = reference.copy()
    candidate[:, -side // 4 :] = 1.5
    np.savez(lockstep.folder / "a.npz", w=reference, b=reference[0])
    np.savez(lockstep.folder / "b.npz", w=candidate, b=reference[0])
    return "a.npz", "b.npz"


def test_json_of_each_command_follows_the_schema(lockstep):
    lockstep.write("k.c", KERNELS)
    validate(lockstep, lockstep.report("check", "k.c", status=2))
    validate(lockstep, lockstep.report("check", "k.c", "--shard", "1/9", status=0))
    validate(lockstep, lockstep.report("diff", *differing_files(lockstep, 8), status=1))
    report = json.loads(render(lockstep, "--json", hostile_checks()))
    validate(lockstep, report)
    assert report["checks"][-1]["name"] == HOSTILE
    report["checks"][-1]["mismatches"][0]["kind"] = "other"
    with pytest.raises(jsonschema.ValidationError):
        validate(lockstep, report)


# What Jenkins's junit-10.xsd allows each element: children, required attributes, optional ones.
JUNIT_RULES = {
    "testsuites": ("testsuite", "", "name time tests failures errors"),
    "testsuite": ("properties testcase", "name tests failures errors", "time skipped"),
    "properties": ("property", "", ""),
    "property": ("", "name value", ""),
    "testcase": ("failure error skipped system-out", "name", "time classname"),
    "failure": ("", "", "type message"),
    "error": ("", "", "type message"),
    "skipped": ("", "", "type message"),
    "system-out": ("", "", ""),
}


def read_junit(text):
    root = ElementTree.fromstring(text)
    for element in root.iter():
        children, required, optional = (set(names.split()) for names in JUNIT_RULES[element.tag])
        assert {child.tag for child in element} <= children
        assert required <= set(element.attrib) <= required | optional
        assert re.fullmatch(r"\d+\.\d{3}", element.get("time", "0.000"))
    for totals in root, root[0]:
        for name, tag in ("tests", "testcase"), ("failures", "failure"), ("errors", "error"):
            assert int(totals.get(name)) == len(root.findall(f".//{tag}"))
    assert int(root[0].get("skipped")) == len(root.findall(".//skipped"))
    return root


def test_junit_totals_add_up_and_hostile_names_stay_text(lockstep):
    root = read_junit(render(lockstep, "--junit", hostile_checks()))
    totals = [root[0].get(name) for name in ("tests", "failures", "errors", "skipped")]
    assert totals == ["5", "1", "1", "2"]
    failed = root.find(".//testcase[failure]")
    assert failed.get("name") == SHOWN
    assert re.search(r"replay +" + re.escape(SHOWN), failed.find("failure").text)


def test_junit_of_a_run_that_compared_nothing_is_not_green(lockstep):
    lockstep.write("k.c", "// lockstep: --fn f --requires sve\nint f(int x) { return x; }\n")
    root = read_junit(lockstep.run("check", "k.c", "--junit", "-", status=2).stdout)
    assert root.find(".//error").get("message") == "nothing was compared"


def test_graphviz_draws_the_trace_with_the_culprit_marked(lockstep):
    dot = render(lockstep, "--dot", hostile_checks())
    drawn = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, text=True, check=True)
    assert drawn.stderr == ""
    groups = [
        (group.get("class"), [text.text for text in group.iter(SVG + "text")])
        for group in ElementTree.fromstring(drawn.stdout).iter(SVG + "g")
    ]
    assert ("node culprit", [SHOWN, "first to differ, abs 0.5, rel 2"]) in groups
    kinds = [kind.split()[0] for kind, _ in groups if kind]
    assert [kinds.count(kind) for kind in ("node", "edge", "cluster")] == [4, 2, 2]


# Runs beside the report, not in it, and records what the browser made of it.
INSPECTOR = """<iframe src="report.html" width="1000"></iframe><pre></pre><script>
const frame = document.querySelector("iframe");
frame.onload = () => {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  const style = element => frame.contentWindow.getComputedStyle(element);
  document.querySelector("pre").textContent = JSON.stringify({
    title: page.title,
    active: all("script, img, link, [src], [href], [onerror]").length,
    verdicts: all("details").map(element => [element.className, element.open]),
    replay: all(".replay").map(element => element.textContent),
    culprit: all(".culprit text").map(element => element.firstChild.data),
    heat: all(".heat path").map(path => path.getBBox()).filter(box => box.width)
      .map(box => [box.x, box.width]),
    bars: all(".histogram rect title").map(element => element.textContent),
    background: style(page.body).backgroundColor,
    inks: all("h1, p, b, dt, dd, th, td, figcaption").map(element => style(element).color),
  });
};
</script>"""


def inspect_in_browser(lockstep, page, dark=False):
    lockstep.write("report.html", page)
    command = [
        shutil.which("chromium") or "chromium-browser",
        *["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
        *["--disable-background-networking", "--disable-component-update"],
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
        f"--user-data-dir={lockstep.folder / 'profile'}",
        f"--blink-settings=preferredColorScheme={0 if dark else 1}",
        "--allow-file-access-from-files",
        "--dump-dom",
        lockstep.write("inspector.html", INSPECTOR).as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stdout
    return json.loads(html.unescape(re.search("<pre>(.*)</pre>", dom)[1]))


def luminance(colour):
    """As WCAG 2 defines it."""
    channels = [int(channel) / 255 for channel in re.findall(r"\d+", colour)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return np.dot(linear, [0.2126, 0.7152, 0.0722])


@pytest.mark.parametrize("dark", [False, True])
def test_html_is_legible_and_inert_with_failures_first(lockstep, dark):
    page = inspect_in_browser(lockstep, render(lockstep, "--html", hostile_checks()), dark)
    assert page["active"] == 0
    assert page["title"].startswith("lockstep: 5 checks")
    assert page["verdicts"][:3] == [["mismatch", True], ["error", True], ["xfail", False]]
    assert page["replay"] == page["culprit"] == [SHOWN]
    assert (luminance(page["background"]) < 0.5) == dark
    for ink in set(page["inks"]):
        darker, lighter = sorted([luminance(ink), luminance(page["background"])])
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, ink


def test_html_shows_where_a_large_tensor_differs_in_a_small_page(lockstep):
    text = lockstep.run("diff", *differing_files(lockstep, 2048), "--html", "-", status=1).stdout
    assert len(text) < 20_000
    page = inspect_in_browser(lockstep, text)
    assert page["heat"] == [[24, 8]]
    assert [bar.split(":")[0] for bar in page["bars"]] == ["equal", "up to 1e0"]


def test_html_of_a_long_trace_is_small_and_keeps_the_culprit(lockstep):
    nodes = [{"name": f"step#{i}", "state": "agrees"} for i in range(5000)]
    nodes[3000]["state"] = "culprit"
    graph = {"nodes": nodes, "edges": [[i, i + 1] for i in range(4999)]}
    text = render(lockstep, "--html", [{"name": "f", "verdict": "mismatch", "graph": graph}], 1)
    assert len(text) < 40_000
    assert "step#3000<" in text
