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
