#!/usr/bin/python3 -B
"""Runs `sinter-bench report`, and uses its pages in Chromium as a reader would.

Usage: page_test.py SINTER_BENCH
"""

import json
import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

import samples
from browser import Browser
from samples import FIELD, FILE, FUNCTION, MARKUP, PASS, SHADER, STRUCT, SUBJECT, Record

BENCH = Path(sys.argv[1]).resolve()
RUN_PASSES = "section[aria-label$='by pass'] > .table > .scroll > table"
SHADERS = "section[aria-label=Shaders]"


def same(actual: object, expected: object) -> None:
    assert actual == expected, f"{actual!r} is not {expected!r}"


def execute(status: int, *command: str) -> str:
    """Returns all that it prints. Git sees no repository above the folder, and no settings."""
    environment = {**os.environ, "GIT_CEILING_DIRECTORIES": str(Path.cwd().parent),
                   "GIT_CONFIG_GLOBAL": os.devnull, "SINTER_CACHE": str(Path.cwd() / "cache")}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == status, f"exit status {done.returncode}: {done.stderr}"
    return done.stdout + done.stderr


def report(status: int, *arguments: str) -> str:
    return execute(status, str(BENCH), "report", *arguments)


def show(browser: Browser, *documents: Record) -> None:
    names = [f"{index} <i>.json" for index in range(len(documents))]
    for name, document in zip(names, documents):
        Path(name).write_text(json.dumps(document))
    report(0, *names)
    browser.open(Path("sinter-report.html").resolve())


def check_every_tab(browser: Browser) -> None:
    """With every row open: no name became markup, nothing is amiss, and all fits a phone."""
    for tab in range(len(browser.texts("nav a"))):
        browser.click(f"nav a[href='#{tab + 1}']")
        browser.each("button[aria-expanded=false]", "e.click()")
        same(browser.texts("img, b, main script"), [])
        text = browser.texts("main")[0]
        same([word for word in ["NaN", "undefined", "null", "Infinity"] if word in text], [])
        browser.resize(400)
        same(browser.evaluate("document.documentElement.scrollWidth <= 400"), True)
        browser.resize(1400)
    same(browser.complaints, [])
    same(browser.requests, [Path("sinter-report.html").resolve().as_uri()])


def test_culprit_is_on_the_first_screen_and_open(browser: Browser) -> None:
    show(browser, samples.run(), samples.run(extra=90_000))
    same(browser.texts(".badge"), ["✕ Fail"])
    same(browser.texts(".culprit .value"), [PASS, FUNCTION, FILE, SHADER])
    assert browser.each(".culprit", "e.getBoundingClientRect().bottom")[0] < 400
    same(browser.texts("[aria-expanded=true]"), [PASS])
    same(browser.texts(".detail td.name"), [FUNCTION, FILE, SHADER])
    same(browser.texts(".detail td.bars"), ["+90,000"] * 3)
    browser.press("[aria-expanded=true]", "Enter")
    same(browser.texts(".detail"), [])
    browser.press(":focus", "Enter")
    same(len(browser.texts(".detail")), 1)
    check_every_tab(browser)


def test_one_slower_shader_is_blamed_while_the_total_falls(browser: Browser) -> None:
    base, new = samples.run(), samples.run(extra=90_000)
    base["shaders"][1]["passes"][2]["instructions"] += 900_000
    new["shaders"][2]["passes"][0]["instructions"] += 200_000
    new["shaders"][2]["passes"][2]["instructions"] -= 200_000
    show(browser, base, new)
    same(browser.texts(".culprit .value"), [PASS, FUNCTION, FILE, SHADER])


def test_verdict_is_there_without_script(browser: Browser) -> None:
    browser.call("Emulation.setScriptExecutionDisabled", value=True)
    try:
        for name, extra in [("a", 0), ("b", 90_000)]:
            Path(name).write_text(json.dumps(samples.run(extra=extra)))
        report(0, "a", "b")
        browser.load(Path("sinter-report.html").resolve())
        same(browser.texts("h2")[0], "Fail")
        assert PASS in browser.texts("li")[0]
        same(browser.texts("img, b"), [])
        Path("a").write_text(json.dumps(samples.run(shaders=0)))
        report(0, "a", "b")
        browser.load(Path("sinter-report.html").resolve())
        same(browser.texts("h2"), ["Nothing in common", "Run", "Run"])
    finally:
        browser.call("Emulation.setScriptExecutionDisabled", value=False)


def test_comparison_file_with_clocks_code_and_two_targets(browser: Browser) -> None:
    new = samples.run()
    new["shaders"][0]["entry_points"][0]["statistics"]["inst"] = 15
    new["shaders"][1].update(status="crashed", message=MARKUP)
    new["structs"][0]["size"] = 40
    for name, run in [("a", samples.run()), ("b", new)]:
        Path(name + ".json").write_text(json.dumps(run))
    execute(1, str(BENCH), "compare", "a.json", "b.json", "--json", "c", "--html", "c.html")
    browser.open(Path("c.html").resolve())
    same(browser.texts("section h2")[:3], ["Lost shaders", "Code quality", "Structs"])
    same(browser.texts("[aria-label='Lost shaders'] td"), ["shader-1", MARKUP])
    same(browser.texts("[aria-label=Structs] td"), [MARKUP, "32", "40", "+8", "▲ 25.0%"])
    same(browser.texts("[aria-label='Code quality'] .detail td.bars"), ["+5"])

    comparison = json.loads(Path("c").read_text())
    clock: Record = {"base_ns": 1000, "new_ns": 1100, "ratio": 1.1, "low": 1.05, "high": 1.2,
                     "p": 0.01, "method": MARKUP, "verdict": "slower"}
    clocks = {"warm": {**clock, "passes": [{**clock, "name": PASS}]},
              "process": {"method": "too few rounds", "verdict": "no evidence of change"}}
    comparison["targets"].insert(0, {"target": "other", "verdict": "pass", "clocks": clocks})
    show(browser, comparison)
    same(browser.each("select[name=target]", "e.value"), ["1"])
    browser.enter("select[name=target]", "0")
    interval = "+5.00% to +20.0%"
    same(browser.texts("[aria-label=Clocks] td.wrap"), [interval, "–", interval])
    check_every_tab(browser)


def test_colour_tells_worse_from_better(browser: Browser) -> None:
    base, new = samples.run(), samples.run()
    base["shaders"][0]["entry_points"][0]["statistics"] = {"inst": 10, "waves": 8}
    new["shaders"][0]["entry_points"][0]["statistics"] = {"inst": 7, "waves": 4}
    show(browser, base, new)
    code = "[aria-label='Code quality']"
    same(browser.texts(f"{code} [aria-expanded=true]"), ["waves"])
    same(browser.texts(f"{code} span.worse"), ["▼ 50.0%"] * 3)
    same(browser.texts(f"{code} span.better"), ["▼ 10.0%", "▼ 30.0%"])
    same(len(browser.texts(f"{code} i.worse")), 1)


def test_lost_shader_stands_and_a_gap_names_no_single_commit(browser: Browser) -> None:
    history = samples.history(3)
    series = history["series"][0]
    series["points"][0]["shaders"], series["points"][2]["shaders"] = 4, 3
    series["events"] = [{"kind": "step", "metric": "shaders", "from": 0, "to": 2, "commits": 9,
                         "base": 4, "new": 3, "regression": True, "text": "lost"}]
    show(browser, history)
    same(browser.texts(".badge"), ["✕ Latest regression"])
    same(browser.texts(".culprit dd"), ["0000000..0000002", "within 9 commits"])
    same(browser.texts("[aria-label='Steps and creep'] .worse"), ["▼ 25.0%"])
    same(browser.texts(".readout .worse"), ["▼ 25.0%"])


def test_tables_sort_by_number_from_the_keyboard(browser: Browser) -> None:
    show(browser, samples.run())
    names = f"{RUN_PASSES} td.name"
    same(browser.texts(names), ["write", PASS, "read"])
    browser.press(f"{RUN_PASSES} th:nth-child(2) button", "Enter")
    same(browser.texts(names), ["read", PASS, "write"])
    same(browser.texts(f"{RUN_PASSES} th[aria-sort=ascending]"), ["Instructions"])
    browser.click(f"{RUN_PASSES} th button")
    same(browser.texts(names), [PASS, "read", "write"])


def test_long_tables_draw_few_rows_and_filter_all(browser: Browser) -> None:
    show(browser, samples.run(shaders=1200))
    same(len(browser.texts(f"{SHADERS} td.name")), 12)
    browser.click(f"{SHADERS} .foot button")
    same(len(browser.texts(f"{SHADERS} td.name")), 212)
    browser.enter(f"{SHADERS} input", "SHADER-1199")
    same(browser.texts(f"{SHADERS} td.name"), ["shader-1199"])
    browser.enter(f"{SHADERS} input", MARKUP)
    same(browser.texts(f"{SHADERS} td.name"), [SHADER])


def test_nothing_changed(browser: Browser) -> None:
    show(browser, samples.run(), samples.run())
    same(browser.texts(".badge"), ["✓ Pass"])
    same(browser.texts(".culprit"), [])
    assert "No passes that moved." in browser.texts(".empty")
    check_every_tab(browser)


def test_runs_that_share_nothing_are_no_pass(browser: Browser) -> None:
    show(browser, samples.run(shaders=0), samples.run())
    same(browser.texts(".badge"), ["Nothing in common"])
    same([title.split(" · ")[-1] for title in browser.texts("nav a")],
         ["Comparison", "0 <i>.json", "1 <i>.json"])
    check_every_tab(browser)


def test_runs_without_counts(browser: Browser) -> None:
    show(browser, samples.run(counts=False), samples.run(extra=90_000))
    assert "not counted on both sides" in browser.texts(".tiles .note")
    same(browser.texts(".culprit"), [])
    check_every_tab(browser)


def test_history_marks_its_events(browser: Browser) -> None:
    show(browser, samples.history(2000))
    same(browser.texts(".culprit .value"), ["0000003", PASS])
    same(browser.texts(".culprit .note")[0], SUBJECT)
    same([len(browser.texts(f".chart .{mark}")) for mark in ["step", "creep", "broken"]], [1, 0, 1])
    browser.click(".chart .step")
    same(browser.texts("[aria-expanded=true]"), ["0000003"])
    browser.enter("select[name=pass]", PASS)
    assert browser.texts(".readout")[0].startswith("3.0000 k")
    browser.press(".chart svg", "Home")
    browser.press(".chart svg", "ArrowRight")
    assert browser.texts(".readout")[0].startswith("does not build")
    browser.enter("select[name=pass]", "")
    browser.enter("select[name=metric]", "peak")
    same([len(browser.texts(f".chart .{mark}")) for mark in ["step", "creep"]], [0, 1])
    check_every_tab(browser)


def test_steps_of_a_database_open_into_comparisons(browser: Browser) -> None:
    execute(0, "git", "init", "--quiet")
    assert "no history yet" in report(2)
    commits = []
    for index, extra in enumerate([0, 900_000, 900_000, 0]):
        execute(0, "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit",
                "--allow-empty", "--message", f"{index} {SUBJECT}")
        commits.append(execute(0, "git", "rev-parse", "HEAD").strip())
        run = samples.run(extra=extra)
        run["build"]["revision"] = commits[-1]
        Path(f"{index}.json").write_text(json.dumps(run))
    execute(1, str(BENCH), "track", "0.json", "1.json", "2.json", "3.json")
    report(0)
    browser.open(Path("sinter-report.html").resolve())
    same(browser.texts("nav a"), ["History", f"Run {commits[3][:7]}"])
    same(browser.texts(".culprit .value"), [commits[1][:7], PASS, FUNCTION, FILE, SHADER])
    same(browser.texts(".badge"), ["Regression, since undone"])
    same(browser.texts(".culprit .note")[0], f"1 {SUBJECT}")
    browser.click(".chart .step.better")
    same(browser.texts(".detail .detail td.name"), [FUNCTION, FILE, SHADER])
    same(browser.texts(".detail .detail td.bars"), ["−900,000"] * 3)
    check_every_tab(browser)


def test_history_of_one_commit(browser: Browser) -> None:
    show(browser, samples.history(1), {**samples.history(1), "series": []})
    same(len(browser.texts(".chart circle")), 1)
    check_every_tab(browser)


def drawn_bits(browser: Browser, figure: str) -> list[list[object]]:
    """Each box as its name, its first bit within the row and its bits, measured on the screen."""
    return list(browser.each(f"{figure} .track .cell", """{
        const [box, row] = [e, e.parentNode].map((part) => part.getBoundingClientRect());
        const bit = row.width / 8 / getComputedStyle(e).getPropertyValue('--bytes');
        const bits = [box.left - row.left, box.width].map((pixels) => Math.round(pixels / bit));
        return [e.title.split(' · ')[0], ...bits] }"""))


def test_changed_struct_is_priced_marked_and_heated(browser: Browser) -> None:
    show(browser, samples.structs())
    same(browser.texts("h1, .prices li"), ["✕ Fail grew" + MARKUP, "▲ price" + MARKUP])
    same(browser.texts("[aria-expanded=true]"), [STRUCT])
    same(drawn_bits(browser, "figure:first-child"), [["key", 0, 64], ["next", 64, 64]])
    same(drawn_bits(browser, "figure + figure"),
         [["key", 0, 64], [FIELD, 64, 16], ["hole", 80, 48], ["next", 128, 64]])
    same(browser.texts(".sign, .sign + .label"), ["+", FIELD, "→", "next"])
    same(browser.texts(".chips .chip"), ["gc 16 → 32 B ▲"])
    same(browser.texts(".callout code"), [FIELD])
    heat = "figure + figure .field .caption"
    same(browser.texts(heat), ["8 B · 75%", "cold", "8 B · 25%"])
    browser.enter(".layout select", "read")
    same(browser.texts(heat), ["8 B · 50%", "cold", "8 B · 50%"])
    same(browser.texts(".heated"), ["81%", "·", "19%", "50%", "·", "50%"])
    check_every_tab(browser)


def test_every_shape_of_struct_is_found_among_many_and_drawn(browser: Browser) -> None:
    show(browser, {**samples.structs(filler=2000), "changes": []})
    same(len(browser.texts("[aria-label=structs] [aria-expanded]")), 12)

    def draw(name: str) -> list[list[object]]:
        browser.enter(".search input", name)
        browser.click("[aria-expanded=false]")
        return drawn_bits(browser, "figure")

    same(draw("pair<1999, B>"), [["x", 0, 32]])
    same(draw("packet"), [["kind", 0, 3], ["length", 3, 9], ["unused", 12, 4], ["hole", 16, 16],
                          ["sum", 32, 32], ["data", 64, 64]])
    same(draw("either"), [["whole", 0, 96], ["real", 0, 64], ["padding", 96, 32]])
    same(len(set(browser.each(".track .field", "e.offsetTop"))), 2)
    same(draw("tailed"), [["n", 0, 40], ["tail", 40, 64], ["padding", 40, 24]])
    same(browser.each(".track .cell", "e.offsetTop > 0"), [False, True, False])
    same(draw("holder")[2:4], [["held", 448, 64], ["held", 0, 128]])
    same(browser.each(".inner i", "e.className"), ["field", "field", "hole", "field"])
    assert f"80 bytes, 8 fewer, as confirmed by {MARKUP}" in browser.texts(".callout")[0]
    same(draw("huge"), [["pool", 0, 512], ["pool", 0, 448], ["end", 448, 64]])
    same(browser.texts(".fold"), ["⋯ 16,777,214 lines more of pool"])
    same(len(draw("crowded")), 12)
    browser.click(".fold button")
    same(len(browser.texts(".cacheline")), 50)


def test_runs_draw_their_structs_and_comparisons_their_price(browser: Browser) -> None:
    base, new = samples.run(), samples.run()
    for run, size in [(base, 16), (new, 24)]:
        run["structs"] = [samples.layout("sn_src", size, samples.field(FIELD, 0, size))]
        for shader in run["shaders"]:
            shader["nodes"] = [{"name": "sn_src", "count": 128, "bytes": 128 * size}]
    show(browser, base, new)
    assert browser.texts(".prices li")[0].startswith("▲ sn_src 16 -> 24: +3")
    same(browser.texts("[aria-label=prices] td")[:4], ["sn_src", "16 → 24", "384", "+3.00 KiB"])
    browser.click("nav a[href='#3']")
    browser.click("[aria-label=structs] [aria-expanded]")
    same(drawn_bits(browser, "figure"), [[FIELD, 0, 192]])


def test_allocators_are_plotted_beside_the_control(browser: Browser) -> None:
    show(browser, samples.allocators())
    same(browser.texts("h1"), [f"✕ Fail arena and control tie on time; {MARKUP} wins on memory"])
    same(browser.texts(".banner li"), ["quick", "lean", "aside", "unprovenodd: " + MARKUP])
    plot = "svg[aria-label='Time against memory']"
    same(browser.texts(f"{plot} .named"), ["arena", "control", MARKUP])
    arena, control, other = browser.each(f"{plot} .interval", "[e.getBBox().x, e.getBBox().y]")
    assert other[0] < control[0] == arena[0] and other[1] < control[1] < arena[1]
    same(browser.texts("[aria-label='By pass'] .stacked"),
         ["1.00 µs", "900 ns▼ 10%", "2.00 µs▲ 2.00×"])
    browser.enter("select[name=figure]", "1")
    same(browser.texts("[aria-label='By pass'] .stacked"), ["7", "7same", "7same"])
    same(browser.each(".asked", "e.style.width"), ["25%"] * 3)
    same(browser.texts("[aria-label='A long stream'] .worse"), ["▲ creeps"])
    same(browser.texts("[aria-label=Threads]"), [])
    check_every_tab(browser)


def test_micro_marks_the_caches(browser: Browser) -> None:
    show(browser, samples.micro(), samples.micro_comparison())
    same(browser.texts("[aria-label=Benchmarks] td.name"), [MARKUP, "steady"])
    browser.click("nav a[href='#2']")
    assert browser.texts(".banner p")[0].endswith("to 16.0 ns in 64.0 MiB, 16.00×.")
    same(browser.texts(".plot .named"), ["L1", "L2"])
    centre = "Math.round(e.getBBox().x + e.getBBox().width / 2)"
    marks, caches = (browser.each(part, centre) for part in [".plot .hollow .mark", ".guide"])
    assert marks[0] < caches[0] < marks[1] == caches[1] < marks[2]
    check_every_tab(browser)


def test_micro_leads_with_a_failed_benchmark(browser: Browser) -> None:
    report = samples.micro()
    report["benchmarks"].append({"name": "walk/lost", "operation": "walk", "message": MARKUP})
    show(browser, report)
    same(browser.texts(".banner.bad p"), [f"walk/lost: {MARKUP}"])
    same(browser.texts(".plot .named"), ["L1", "L2"])


def test_policy_refuses_other_scripts_and_styles(browser: Browser) -> None:
    show(browser, samples.run())
    browser.act("main", "e.setAttribute('style', 'display: none')")
    same(browser.each("main", "getComputedStyle(e).display"), ["block"])
    browser.act("main", "try { e.innerHTML = '<b></b>' } catch {}")
    same(browser.texts("b"), [])
    assert browser.complaints


def test_bad_input_leaves_the_old_page(_: Browser) -> None:
    stray = samples.history(5)
    stray["series"][0]["events"][0]["to"] = 5
    causes = {
        json.dumps({**samples.run(), "version": 2}): "newer",
        json.dumps(samples.run())[:500]: "cut short",
        json.dumps({**samples.run(), "shaders": 1}): "shaders is not an array",
        json.dumps({"format": "sinter-comparison", "version": 1}): "no verdict",
        json.dumps(stray): "not there",
        json.dumps({**samples.structs(), "structs": [{"name": "s"}]}): "layout of s",
        json.dumps({**samples.allocators(), "strategies": [1]}): "no list of strategies",
        "{}": "not a run, comparison, history, structs",
        "SQLite format 3\0" + "x" * 200: "",
    }
    Path("sinter-report.html").write_text("old")
    for content, cause in causes.items():
        Path("input").write_text(content)
        message = report(2, "input")
        assert "input" in message and cause in message, message
    assert "is an input" in report(2, "input", "--out", "./input")
    assert "sinter-bench track" in report(2)
    same(Path("sinter-report.html").read_text(), "old")


def main() -> int:
    print("[BEGIN]")
    failed = False
    with tempfile.TemporaryDirectory(dir=os.environ.get("TEST_TMPDIR"),
                                     ignore_cleanup_errors=True) as scratch:
        browser = Browser(Path(scratch, "profile"))
        for name, test in globals().items():
            if not name.startswith("test_"):
                continue
            os.chdir(tempfile.mkdtemp(dir=scratch))
            try:
                test(browser)
                print(f"[PASS] {name.removeprefix('test_')}")
            except (AssertionError, IndexError, RuntimeError) as error:
                print(f"[FAIL] {name.removeprefix('test_')}: {error}\n{traceback.format_exc()}")
                failed = True
        browser.close()
    print("[END]")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
