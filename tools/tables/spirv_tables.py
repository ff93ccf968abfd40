#!/usr/bin/env python3
"""Derives Sinter's tables of SPIR-V facts from the machine-readable grammar of spirv-headers.

usage: tools/tables/spirv_tables.py GRAMMAR_DIR

GRAMMAR_DIR is include/spirv/unified1 of a current spirv-headers (tools/install-peers fetches one).
The tables are committed because Debian 12's grammar predates cooperative matrices. The letters of
a signature are explained in compiler/ir/op.h.
"""

import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Enumerations whose names the IR keeps, with the letter that stands for each in a signature.
NAMED_KINDS = {
    "AddressingModel": "A",
    "BuiltIn": "B",
    "Capability": "C",
    "Decoration": "D",
    "ExecutionModel": "E",
    "ImageFormat": "F",
    "GroupOperation": "G",
    "ImageOperands": "I",
    "LoopControl": "L",
    "MemoryAccess": "M",
    "Dim": "N",
    "ExecutionMode": "O",
    "StorageClass": "S",
    "TensorAddressingOperands": "T",
    "TensorOperands": "X",
    "MemoryModel": "Y",
}
# What only the disassembler names. A digit stands for a mask.
SPELLED_KINDS = NAMED_KINDS | {
    "CooperativeMatrixOperands": "0",
    "CooperativeMatrixReduce": "1",
    "FPFastMathMode": "2",
    "FunctionControl": "3",
    "RawAccessChainOperands": "4",
    "SelectionControl": "5",
    "AccessQualifier": "H",
    "FPEncoding": "J",
    "FPRoundingMode": "K",
    "FunctionParameterAttribute": "P",
    "LinkageType": "Q",
    "PackedVectorFormat": "R",
    "SamplerAddressingMode": "U",
    "SamplerFilterMode": "V",
    "SourceLanguage": "W",
}
# Operands that the disassembler treats apart. compiler/spirv/disassemble.c explains them.
SPELLED_OPERANDS = {
    "IdResultType": "t",
    "IdResult": "r",
    "LiteralContextDependentNumber": "n",
    "LiteralExtInstInteger": "e",
    "LiteralSpecConstantOpInteger": "p",
    "PairIdRefIdRef": "*",
    "PairLiteralIntegerIdRef": "w",
}
EXTENDED_SETS = [
    ("Glsl", "a", "glsl.std.450"),
    ("DebugInfo", "b", "nonsemantic.shader.debuginfo.100"),
    ("AmdGcn", "d", "spv-amd-gcn-shader"),
    ("AmdBallot", "f", "spv-amd-shader-ballot"),
    ("AmdVertex", "g", "spv-amd-shader-explicit-vertex-parameter"),
    ("AmdMinMax", "h", "spv-amd-shader-trinary-minmax"),
]
NOT_VULKAN_CLASSES = {"Pipe", "Device-Side_Enqueue", "Graph"}
NOT_VULKAN_NAME = re.compile("INTEL|ALTERA")


def snake_case(name: str) -> str:
    """A type letter joins the next word (AtomicIAdd: atomic_iadd), except in ConvertFToU."""
    name = re.sub(r"(?<=\d)x(?=\d)", "X", name.replace("DPd", "Dpd").replace("ToUNV", "ToU_NV"))
    words = re.findall(r"[A-Z]+(?![a-z])(?:\d+)?|[A-Z]?[a-z]+(?:\d+(?:X\d+)?)?|\d+", name)
    return re.sub(r"(?:^|(?<=_))(i|f|s|u|n|su)_(?!to_|nv$)", r"\1", "_".join(words).lower())


def letters(operand: Json) -> str:
    kind: str = operand["kind"]
    if kind in ("IdResultType", "IdResult"):
        return ""
    if operand.get("quantifier") == "*":
        return "*" if kind.startswith("Id") else "+"
    if kind == "LiteralContextDependentNumber":
        return "l+"
    if kind.startswith("Id"):
        return "i"
    return "s" if kind == "LiteralString" else NAMED_KINDS.get(kind, "l")


def spelled_letters(operand: Json) -> str:
    kind: str = operand["kind"]
    return SPELLED_OPERANDS.get(kind) or SPELLED_KINDS.get(kind) or letters(operand)


def signature(operands: list[Json], letters_of: Callable[[Json], str] = letters) -> str:
    """A '?' stands before the first optional operand."""
    text = ""
    for operand in operands:
        if operand.get("quantifier") == "?" and "?" not in text:
            text += "?"
        text += letters_of(operand)
    return text


def result_form(instruction: Json) -> str:
    kinds = [operand["kind"] for operand in instruction.get("operands", [])]
    if "IdResultType" in kinds:
        return "VALUE"
    if "IdResult" not in kinds:
        return "NONE"
    return "TYPE" if instruction["opname"].startswith("OpType") else "UNTYPED"


def in_vulkan(instruction: Json) -> bool:
    if NOT_VULKAN_NAME.search(instruction["opname"]):
        return bool(instruction["class"] == "Reserved")
    return instruction["class"] not in NOT_VULKAN_CLASSES


def opcode_row(name: str, instruction: Json, form: str) -> str:
    snake = snake_case(name)
    operands = signature(instruction.get("operands", []))
    return f'X({snake.upper()}, "{snake}", {instruction["opcode"]}, {form}, "{operands}")'


def enumerant_rows(
    core: Json, kinds: dict[str, str], letters_of: Callable[[Json], str]
) -> list[str]:
    """Sorted by letter and value, for a binary search."""
    rows = []
    for kind in core["operand_kinds"]:
        letter = kinds.get(kind["kind"])
        for entry in kind["enumerants"] if letter else []:
            name = entry["enumerant"]
            if letter != "C" and NOT_VULKAN_NAME.search(name):
                continue
            parameters = signature(entry.get("parameters", []), letters_of)
            fields = f'{kind["kind"]}, \'{letter}\', {name}, {entry["value"]}, "{parameters}"'
            rows.append((letter, int(str(entry["value"]), 0), f"X({fields})"))
    return [row for _, _, row in sorted(rows)]


def spelling_rows(core: Json, grammars: Path, known: list[str]) -> list[str]:
    """The enumerants that `known` lacks or tells less of, then instructions; sorted as those."""
    rows = [row for row in enumerant_rows(core, SPELLED_KINDS, spelled_letters) if row not in known]
    for kind, letter, file in EXTENDED_SETS:
        grammar = json.loads((grammars / f"extinst.{file}.grammar.json").read_bytes())
        for row in sorted(grammar["instructions"], key=lambda row: int(row["opcode"])):
            rows.append(f'X({kind}, \'{letter}\', {row["opname"]}, {row["opcode"]}, "*")')
    for row in sorted(filter(in_vulkan, core["instructions"]), key=lambda row: int(row["opcode"])):
        operands = signature(row.get("operands", []), spelled_letters)
        rows.append(f'X(Op, \'o\', {row["opname"][2:]}, {row["opcode"]}, "{operands}")')
    return rows


def write_table(name: str, columns: str, rows: list[str], core: Json) -> None:
    version = f'{core["major_version"]}.{core["minor_version"]} revision {core["revision"]}'
    head = [
        f"// Written by tools/tables/spirv_tables.py from Khronos' SPIR-V {version} grammar.",
        f"// X({columns})",
    ]
    path = Path(__file__).resolve().parents[2] / "compiler" / name
    draft = path.with_suffix(".tmp")
    draft.write_text("\n".join(head + rows) + "\n", encoding="utf-8")
    draft.replace(path)


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    grammars = Path(sys.argv[1])
    core = json.loads((grammars / "spirv.core.grammar.json").read_bytes())
    glsl = json.loads((grammars / "extinst.glsl.std.450.grammar.json").read_bytes())
    columns = "enumerator, name, opcode, result, signature"
    core_rows = [
        opcode_row(row["opname"][2:], row, result_form(row))
        for row in core["instructions"]
        if in_vulkan(row)
    ]
    glsl_rows = [opcode_row(row["opname"], row, "VALUE") for row in glsl["instructions"]]
    write_table("ir/spirv_ops.def", columns, core_rows, core)
    write_table("ir/glsl_ops.def", columns, glsl_rows, core)
    columns = "kind, letter, name, value, parameters"
    enumerants = enumerant_rows(core, NAMED_KINDS, letters)
    write_table("ir/enumerants.def", columns, enumerants, core)
    write_table("spirv/spellings.def", columns, spelling_rows(core, grammars, enumerants), core)
    return 0


if __name__ == "__main__":
    sys.exit(main())
