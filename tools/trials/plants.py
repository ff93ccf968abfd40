"""The edits that the gate is tried on: those it must catch, and those it must let through.

Each finds its place by the name of a pass or a function, and raises NoPlace when that is gone.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from source import Function, NoPlace, Source

Edit = Callable[[Source], None]
RULES = "compiler/opt/rules.txt"
NOT_C = "  this is not C;\n"


def prepend(source: Source, function: Function, statements: str) -> None:
    source.splice(function.path, function.body, function.body, statements)


def replace_in(source: Source, function: Function, pattern: str, new: str) -> None:
    old = source.read(function.path)[function.start:function.end]
    text, count = re.subn(pattern, new, old)
    if not count:
        raise NoPlace(f"{function.path}: nothing in {function.name} matches {pattern}")
    source.splice(function.path, function.start, function.end, text)


# ---- Slowdowns. The cost of each is proportional to its strength. ----

def spin(trips: str) -> str:
    return f'  for (uint64_t trip = {trips}; trip; trip--)\n    __asm__ volatile("");\n'


def fixed_cost(source: Source, entry: Function, strength: int) -> None:
    prepend(source, entry, spin(str(strength)))


def cost_for_each_instruction(source: Source, entry: Function, strength: int) -> None:
    prepend(source, entry, spin(f"(uint64_t){entry.module()}->num_values * {strength} / 1024"))


def new_helper(source: Source, entry: Function, strength: int) -> None:
    name = entry.name + "_checksum"
    prepend(source, entry, f"  {name}({entry.module()}->num_blocks);\n")
    source.splice(entry.path, entry.start, entry.start, f"""\
static __attribute__((noinline)) void {name}(uint32_t sum) {{
  for (uint32_t i = 0; i < {strength}; i++)
    sum = (sum ^ i) * 16777619;
  __asm__ volatile("" : : "r"(sum));
}}

""")


FORMS: dict[str, Callable[[Source, Function, int], None]] = {
    "fixed cost for each run": fixed_cost,
    "cost for each instruction": cost_for_each_instruction,
    "new helper function": new_helper,
}


@dataclass(frozen=True)
class Slowdown:
    pass_name: str
    form: str

    def plant(self, source: Source, strength: int) -> None:
        FORMS[self.form](source, source.entry(self.pass_name), strength)


def choose_slowdowns(passes: list[str], count: int) -> list[Slowdown]:
    """`count` different slowdowns. A pass has a second only when every pass has one."""
    forms = list(FORMS)
    chosen = []
    for i in range(count):
        lap, place = divmod(i, len(passes))
        # A reader starts from an empty module, so it has no instructions to pay for.
        fitting = forms[::2] if passes[place].startswith("read-") else forms
        chosen.append(Slowdown(passes[place], fitting[(place + lap) % len(fitting)]))
    return chosen


# ---- Other faults ----

def quadratic(source: Source) -> None:
    """Real shaders have few functions, so only a generated one feels this much."""
    entry = source.entry("inline")
    m = entry.module()
    prepend(source, entry, f"""\
  sn_for_functions ({m}, one) {{
    sn_for_functions ({m}, other) {{
{spin("4")}    }}
  }}
""")


def leak(source: Source) -> None:
    entry = source.entry("dead-code")
    prepend(source, entry, "  void *volatile lost = __builtin_malloc(24);\n  (void)lost;\n")


def hold_scratch(source: Source) -> None:
    replace_in(source, source.function("sn_end_pass"), r" *sn_arena_drop_to\(.*scratch.*\n", "")


def worse_rule(source: Source) -> None:
    """The rule compiler refuses a rule that adds instructions. This one only forestalls an fma."""
    first = re.search(r"^late ", source.read(RULES), re.MULTILINE)
    if not first:
        raise NoPlace(f"{RULES} has no late rule")
    source.splice(RULES, first.start(), first.start(), """\
late fadd(fmul(x, #a), #b) -> fmul(fadd(x, fdiv(b, a)), a) needs reassociation, reciprocal
""")


def break_build(source: Source) -> None:
    prepend(source, source.entry("unroll"), NOT_C)


def repair_build(source: Source) -> None:
    replace_in(source, source.entry("unroll"), NOT_C, "")


def forbid_inlining(source: Source) -> None:
    source.append(".bazelrc", "build --copt=-fno-inline\n")


@dataclass(frozen=True)
class Fault:
    title: str
    plant: Edit
    kind: str  # of the finding that must report it
    blamed: str = ""  # the pass that this finding must name


FAULTS = (
    Fault("inline visits every pair of functions", quadratic, "growth", "inline"),
    Fault("dead-code never frees 24 bytes from malloc", leak, "leak"),
    Fault("scratch memory is held until the compile ends", hold_scratch, "peak"),
    Fault("a rule factors what would have become an fma", worse_rule, "code"),
)


# ---- Harmless edits ----

def edit_readme(source: Source) -> None:
    source.append("README.md", "\nOne more sentence.\n")


def edit_docs(source: Source) -> None:
    source.append("docs/optimiser.md", "\nOne more sentence.\n")
    source.append(".bazelrc", "# One more comment.\n")


def shift_lines(source: Source) -> None:
    for path in (RULES, source.entry("simplify").path, source.entry("read-spirv").path):
        source.splice(path, 0, 0, "// A comment that moves every line below it.\n" * 137)


def rename_locals(source: Source) -> None:
    for name in ("dead-code", "variables-to-ssa"):
        entry = source.entry(name)
        replace_in(source, entry, rf"(?<![.>\w]){entry.module()}\b", "the_module_at_hand")


def rename(source: Source, paths: list[str], name: str) -> None:
    for path in paths:
        text, count = re.subn(rf"(?<![.>\w]){name}(?=[(,)])", f"{name}_renamed", source.read(path))
        if count:
            source.write(path, text)


def rename_static_functions(source: Source) -> None:
    path = source.entry("simplify").path
    for function in source.functions(path):
        if function.head.startswith("static"):
            rename(source, [path], function.name)


def rename_entry(source: Source) -> None:
    rename(source, source.compiler_files(".c", ".h", ".def"), source.entry("legalise-exits").name)


def rename_file(source: Source) -> None:
    """The linker takes files in the order of their names, so this moves code."""
    path = source.entry("simplify").path
    folder, _, name = path.rpartition("/")
    source.write(f"{folder}/a_new_name_for_{name}", source.read(path))
    source.write(path, None)


def reorder_functions(source: Source) -> None:
    """Leaves a declaration in each definition's place, and defines them last to first."""
    for name in ("simplify", "code-motion", "write-spirv"):
        path = source.entry(name).path
        text = source.read(path)
        for function in reversed(source.functions(path)):
            source.splice(path, function.start, function.end, function.head + ";\n")
            source.append(path, "\n" + text[function.start:function.end])


def add_unused_function(source: Source) -> None:
    entry = source.entry("inline")
    source.splice(entry.path, entry.start, entry.start, """\
__attribute__((used)) static uint32_t not_called_yet(const struct sn_module *m) {
  return m->num_values / (m->num_blocks + 1);
}

""")


def reword_messages(source: Source) -> None:
    """Moves the constant data that follows them, such as the names of passes."""
    message = re.compile(r'(SINTER_ERROR_\w+,\s*")')
    for path in source.compiler_files(".c"):
        if path.startswith("compiler/driver/") and message.search(source.read(path)):
            source.write(path, message.sub(r"\1sorry: ", source.read(path)))


HARMLESS: dict[str, Edit] = {
    "docs, and a comment in .bazelrc": edit_docs,
    "comments that shift lines": shift_lines,
    "renamed locals": rename_locals,
    "renamed static functions": rename_static_functions,
    "a pass's function renamed": rename_entry,
    "a renamed file": rename_file,
    "reordered functions": reorder_functions,
    "a function that nothing calls": add_unused_function,
    "reworded error messages": reword_messages,
}


def apply(source: Source, edit: Edit) -> Source:
    """Makes the edit, and insists that it changed something."""
    before = dict(source.edits)
    edit(source)
    if source.edits == before:
        raise NoPlace(f"{edit.__name__} found nothing to change")
    return source
