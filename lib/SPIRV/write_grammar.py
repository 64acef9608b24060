# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Writes the tables of Grammar.cpp from the JSON grammars of SPIRV-Headers.

    write_grammar.py DIRECTORY OUTPUT
"""

import json
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Every other set's operands are all ids. A grammar does not say under which name it is imported.
SETS_WITH_LITERALS = {
    "DebugInfo": "debuginfo",
    "OpenCL.DebugInfo.100": "opencl.debuginfo.100",
    "OpenCL.std": "opencl.std.100",
}
FORMS_BY_KIND = {
    "IdResultType": "ResultType",
    "IdResult": "Result",
    "LiteralString": "String",
    "LiteralContextDependentNumber": "TypedNumber",
    "LiteralExtInstInteger": "ExtendedOpcode",
    "LiteralSpecConstantOpInteger": "Opcode",
}
FORMS_BY_CATEGORY = {"Id": "Id", "Literal": "Word", "Composite": "Sequence",
                     "ValueEnum": "Choice", "BitEnum": "Mask"}
REPEATS = {None: "Once", "?": "Optional", "*": "Any"}


def number(value: int | str) -> int:
    return int(value, 0) if isinstance(value, str) else value


class Tables:
    def __init__(self) -> None:
        self.rows: dict[str, list[str]] = {
            "OperandRule": [], "Enumerant": [], "Kind": [], "Syntax": [], "InstructionSet": []}
        self.kinds: dict[str, int] = {}

    def add(self, table: str, rows: list[str]) -> str:
        """Returns the Slice that they take."""
        self.rows[table] += rows
        return f"{{{len(self.rows[table]) - len(rows)}, {len(rows)}}}"

    def add_rules(self, operands: list[Json]) -> str:
        return self.add("OperandRule", [
            f"{self.kinds[operand['kind']]}, Repeat::{REPEATS[operand.get('quantifier')]}"
            for operand in operands])

    def add_kinds(self, kinds: list[Json]) -> None:
        self.kinds |= {kind["kind"]: len(self.rows["Kind"]) + i for i, kind in enumerate(kinds)}
        for kind in kinds:
            form = FORMS_BY_KIND.get(kind["kind"]) or FORMS_BY_CATEGORY[kind["category"]]
            by_value = {number(row["value"]): row for row in kind.get("enumerants", [])}
            members = self.add("Enumerant", [
                f"{value}U, {self.add_rules(row.get('parameters', []))}"
                for value, row in sorted(by_value.items())])
            parts = self.add_rules([{"kind": base} for base in kind.get("bases", [])])
            self.add("Kind", [f"\"{kind['kind']}\", Form::{form}, {members}, {parts}"])

    def add_instructions(self, grammar: Json) -> str:
        self.add_kinds(grammar.get("operand_kinds", []))
        # Of two names for one opcode, the first is the current one.
        by_opcode = {row["opcode"]: row for row in reversed(grammar["instructions"])}
        return self.add("Syntax", [
            f"{opcode}, \"{row['opname']}\", {json.dumps(row.get('class') == 'Annotation')}, "
            + self.add_rules(row.get("operands", [])) for opcode, row in sorted(by_opcode.items())])


def capabilities(core: Json) -> list[Json]:
    rows: list[Json]
    (rows,) = (kind["enumerants"] for kind in core["operand_kinds"] if kind["kind"] == "Capability")
    return rows


def implications(core: Json) -> list[str]:
    """Pairs of a capability and one that declaring it declares too."""
    rows = capabilities(core)
    values = {name: number(row["value"])
              for row in rows for name in [row["enumerant"], *row.get("aliases", [])]}
    pairs = {(number(row["value"]), values[name])
             for row in rows for name in row.get("capabilities", [])}
    return [f"{declared}, {implied}" for declared, implied in sorted(pairs)]


def add_long_vectors(core: Json) -> None:
    """spvfit removes these itself, so it takes them even where the headers are too old."""
    rows = capabilities(core)
    if all(number(row["value"]) != 5425 for row in rows):
        rows.append({"enumerant": "LongVectorEXT", "value": 5425})
    core["instructions"].append({"opname": "OpTypeVectorIdEXT", "opcode": 5288, "operands": [
        {"kind": kind} for kind in ("IdResult", "IdRef", "IdRef")]})


def main(directory: str, output: str) -> None:
    def read(name: str) -> Json:
        return dict(json.loads(Path(directory, f"{name}.grammar.json").read_bytes()))

    core = read("spirv.core")
    add_long_vectors(core)
    tables = Tables()
    lines = [f"constexpr Slice coreInstructions{tables.add_instructions(core)};",
             f"constexpr unsigned minorVersion = {core['minor_version']};",
             f"constexpr unsigned revision = {core['revision']};"]
    for name, file in SETS_WITH_LITERALS.items():
        instructions = tables.add_instructions(read(f"extinst.{file}"))
        tables.add("InstructionSet", [f"\"{name}\", {instructions}"])
    for table, rows in {**tables.rows, "Implication": implications(core)}.items():
        lines += [f"constexpr std::array<{table}, {len(rows)}> every{table}{{{{",
                  *(f"{{{row}}}," for row in rows), "}};"]
    Path(output).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
