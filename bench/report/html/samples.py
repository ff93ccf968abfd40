"""Made-up documents for the page's tests, with figures that the tests know."""

from typing import Any

Record = dict[str, Any]

MARKUP = "</script><!--<img src=x onerror=alert(1)><b>\"'&amp;"
PASS = "cse" + MARKUP
FUNCTION = "hash" + MARKUP
FILE = "table.c" + MARKUP
SHADER = "water" + MARKUP
SUBJECT = "Tidy " + MARKUP
# As text these counts would sort differently: "1,000,000" < "20,000" < "900".
PASSES = {"read": 900, PASS: 20_000, "write": 1_000_000}


def run(shaders: int = 3, extra: int = 0, counts: bool = True) -> Record:
    """A run in which SHADER spends `extra` more instructions in FUNCTION, in PASS."""
    def costs(name: str, instructions: int) -> Record:
        record = {"name": name, "time_ns": instructions // 4, "peak_bytes": 4096, "runs": 1}
        return {**record, "instructions": instructions} if counts else record

    def shader(index: int) -> Record:
        more = 0 if index else extra
        return {
            **costs(f"shader-{index}" if index else SHADER, sum(PASSES.values()) + more),
            "status": "ok", "sha256": f"{index:064x}",
            "passes": [costs(name, n + more * (name == PASS)) for name, n in PASSES.items()],
            "entry_points": [{"name": "main", "statistics": {"inst": 10}}],
        }

    def summed(name: str) -> Record:
        total = PASSES[name] * shaders + extra * (name == PASS)
        places = {"functions": [{"name": FUNCTION, "instructions": total}],
                  "files": [{"name": FILE, "instructions": total}]}
        return {**costs(name, total), **(places if counts else {})}

    return {
        "format": "sinter-run", "version": 1,
        "build": {"revision": MARKUP, "compiler": MARKUP},
        "options": {"target": "spirv", "optimise": True},
        "corpus": {"sha256": "0" * 64, "measured": shaders, "failed": 0},
        "total": costs("total", sum(PASSES.values()) * shaders + extra),
        "passes": [summed(name) for name in PASSES],
        "shaders": [shader(index) for index in range(shaders)],
        "structs": [{"name": MARKUP, "size": 32}],
        **({"counter": {"tool": "callgrind", "version": "3"}} if counts else {}),
    }


def history(length: int) -> Record:
    """Commit 1 does not build, PASS steps up at commit 3, and peak memory creeps."""
    def point(index: int) -> Record:
        record: Record = {"commit": f"{index:07d}" + "f" * 33, "subject": SUBJECT, "status": "ok",
                          "time": 1_700_000_000 + 3600 * index}
        if index == 1:
            return {**record, "status": "does-not-build"}
        cost = 3000 if index >= 3 else 2000
        return {**record, "instructions": cost + 5000, "peak_bytes": 1000 + index,
                "passes": [{"name": "read", "instructions": 5000, "peak_bytes": 10},
                           {"name": PASS, "instructions": cost, "peak_bytes": 10}]}

    events = [
        {"kind": "step", "metric": "instructions", "from": 2, "to": 3, "base": 7000, "new": 8000,
         "pass": PASS, "regression": True, "text": "step" + MARKUP},
        {"kind": "creep", "metric": "peak", "from": 0, "to": 2, "base": 1000, "new": 1002,
         "regression": True, "text": "creep"},
    ]
    series = {"description": MARKUP, "points": [point(index) for index in range(length)],
              "events": events if length > 3 else []}
    return {"format": "sinter-history", "version": 1, "series": [series]}


STRUCT = "std::map<int, std::vector<b>>" + MARKUP
FIELD = "added" + MARKUP


def field(name: str, offset: int, size: int, **more: Any) -> Record:
    return {"name": name, "type": "t<b>", "offset": offset, "size": size, **more}


def layout(name: str, size: int, *fields: Record, **more: Any) -> Record:
    return {"name": name, "kind": "struct", "size": size, "fields": list(fields), **more}


def heat(read: int, cse: int) -> Record:
    passes = [{"name": "read", "reads": read, "writes": 0},
              {"name": PASS, "reads": cse, "writes": 0}]
    return {"reads": read + cse, "writes": 0, "passes": passes}


def structs(filler: int = 0) -> Record:
    """STRUCT gains FIELD, which moves `next` and opens a hole. The others are one of each shape."""
    base = layout(STRUCT, 16, field("key", 0, 8), field("next", 8, 8), size_classes={"gc": 16})
    new = layout(STRUCT, 24, field("key", 0, 8, **heat(100, 650)),
                 field(FIELD, 8, 2, is_cold=True, **heat(0, 0)),
                 field("next", 16, 8, **heat(100, 150)), holes=1, hole_bytes=6,
                 size_classes={"gc": 32}, heat={"reads": 1000, "writes": 0, "is_hot": True})
    shapes = [
        layout("packet", 8, field("kind", 0, 4, bit_offset=0, bit_size=3),
               field("length", 0, 4, bit_offset=3, bit_size=9), field("sum", 4, 4),
               field("data", 8, 0, is_flexible=True)),
        layout("either", 16, field("whole", 0, 12), field("real", 0, 8), padding=4),
        layout("holder", 88, field("tag", 0, 1), field("bytes", 1, 55),
               field("held", 56, 24, embeds=STRUCT), field("last", 80, 1),
               suggestion={"size": 80, "order": ["held", MARKUP], "confirmed_by": MARKUP}),
        layout("huge", 1 << 30, field("pool", 0, (1 << 30) - 8), field("end", (1 << 30) - 8, 8)),
        layout("crowded", 64 * 50, *[field(f"f{i}", 64 * i, 64) for i in range(50)]),
        layout("empty", 1),
        layout("tailed", 8, field("n", 0, 5), field("tail", 5, 0, is_flexible=True)),
    ]
    others = [layout(f"node<pair<{i}, b>>", 4, field("x", 0, 4)) for i in range(filler)]
    edits = [{"name": FIELD, "change": "added"}, {"name": "next", "change": "moved"}]
    return {
        "format": "sinter-structs", "version": 1, "verdict": "fail", "summary": "grew" + MARKUP,
        "file": MARKUP, "base_file": "old", "structs": [new, *shapes, *others],
        "changes": [{"name": "gone", "base": layout("gone", 4, field("x", 0, 4))},
                    {"name": STRUCT, "base": base, "new": new, "fields": edits, "is_over": True}],
        "prices": [{"name": STRUCT, "base": 16, "new": 24, "nodes": 256, "bytes": 2048,
                    "peak_bytes": 8192, "predicted_peak_bytes": 10240, "percent": 25.0,
                    "text": "price" + MARKUP}],
    }


def allocators() -> Record:
    """MARKUP takes twice the control's time and half its memory, and creeps."""
    def strategy(name: str, time: int, held: int) -> Record:
        points = [{"compiles": 10 * i, "rss_bytes": held + i * (name == MARKUP)} for i in range(9)]
        return {
            "name": name, "status": "ok", "time_ns": time, "low_ns": time - 50,
            "high_ns": time + 50, "requested_bytes": 1024, "held_bytes": held,
            "time": {"ratio": time / 900, "low": time / 950, "high": time / 850},
            "passes": [{"name": PASS, "time_ns": time, "allocations": 7}],
            "stream": {"compiles": 80, "creep_bytes": 8 * (name == MARKUP),
                       "creeps": name == MARKUP, "points": points},
        }

    rows = [strategy("arena", 900, 4096), strategy("control", 1000, 4096),
            strategy(MARKUP, 2000, 2048), {"name": "odd", "status": "unproven", "message": MARKUP}]
    winners = {"time": {"names": ["arena", "control"], "text": "quick"},
               "memory": {"names": [MARKUP], "text": "lean"}}
    return {"format": "sinter-allocators", "version": 1, "verdict": "fail", "baseline": "arena",
            "summary": "aside quick lean", "conclusions": ["aside", "quick", "lean"],
            "winners": {"overall": winners}, "strategies": rows}


def micro() -> Record:
    """Scattered walks take 1, 4 and 16 ns at half of L1, at L2, and beyond."""
    walks = [{"name": f"walk/{MARKUP}/{order}/{size}", "operation": "walk", "variant": MARKUP,
              "order": order, "item": "use", "working_set_bytes": size,
              "time_ns": time if order == "scattered" else 0.5}
             for order in ["sequential", "scattered"]
             for size, time in [(1 << 14, 1), (1 << 20, 4), (1 << 26, 16)]]
    return {"format": "sinter-micro", "version": 1,
            "caches": [{"name": "L1", "bytes": 1 << 15}, {"name": "L2", "bytes": 1 << 20}],
            "benchmarks": [*walks, {"name": "empty", "operation": "empty", "time_ns": 0}]}


def micro_comparison() -> Record:
    clock = {"base_ns": 2, "new_ns": 3, "ratio": 1.5, "low": 1.4, "high": 1.6, "verdict": "slower"}
    rows = [{"name": "steady", "clock": {"verdict": "no evidence of change"}},
            {"name": MARKUP, "clock": clock, "is_over": True,
             "instructions": {"base": 4, "new": 5}}]
    return {"format": "sinter-micro-comparison", "version": 1, "verdict": "fail", "summary": MARKUP,
            "base": {"label": "a"}, "new": {"label": "b"}, "only_in_new": ["x"], "benchmarks": rows}
