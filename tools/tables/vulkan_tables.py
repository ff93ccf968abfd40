#!/usr/bin/env python3
"""Derives what a Vulkan 1.3 device must offer for each SPIR-V capability and extension.

usage: tools/tables/vulkan_tables.py VK_XML GRAMMAR_DIR > bench/check/vulkan/requirements.def

VK_XML is the registry of a current Vulkan-Headers, and GRAMMAR_DIR is include/spirv/unified1 of a
current spirv-headers. The table is committed because Debian 12's headers predate much of it. It
names a feature by its struct's sType and its position, so that no newer header is needed.
"""

import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

CORE_MINOR = 3
CORE_STRUCTS = ["VkPhysicalDeviceFeatures"] + [
    f"VkPhysicalDeviceVulkan1{minor}Features" for minor in range(1, CORE_MINOR + 1)
]
# These may not be enabled together with the features that replaced them.
SUPERSEDED = {
    "VK_EXT_buffer_device_address",
    "VK_EXT_fragment_density_map",
    "VK_NV_shading_rate_image",
}


class Registry:
    """The parts of vk.xml that matter here, and the extensions and structs used so far."""

    def __init__(self, root: Element) -> None:
        self.structs = {t.attrib["name"]: t for t in root.findall("types/type[@category='struct']")}
        self.promoted = {
            e.attrib["name"]
            for e in root.findall("extensions/extension")
            if re.fullmatch(f"VK_VERSION_1_[0-{CORE_MINOR}]", e.get("promotedto", ""))
        }
        self.extensions = {
            e.attrib["name"]: e
            for e in root.findall("extensions/extension[@type='device']")
            if "vulkan" in e.attrib["supported"].split(",")
            and e.attrib["name"] not in SUPERSEDED
            and "provisional" not in e.attrib
        }
        self.enumerants = {}
        for parent in root.findall("feature") + root.findall("extensions/extension"):
            for enum in parent.findall("require/enum[@offset]"):
                number = int(enum.get("extnumber") or parent.attrib["number"])
                value = 1_000_000_000 + (number - 1) * 1000 + int(enum.attrib["offset"])
                self.enumerants[enum.attrib["name"]] = value
        for enum in root.findall("*//enum[@value]"):
            if enum.attrib["value"].isdigit():
                self.enumerants[enum.attrib["name"]] = int(enum.attrib["value"])
        self.used_extensions: set[str] = set()
        self.used_structs: dict[int, tuple[int, str]] = {}

    def struct(self, name: str) -> Element:
        return self.structs[self.structs[name].get("alias", name)]

    def features(self, struct: str) -> list[str]:
        members = self.struct(struct).findall("member[type='VkBool32']")
        return [member.findtext("name", "") for member in members]

    def structure_type(self, struct: str) -> int:
        if struct == CORE_STRUCTS[0]:
            struct += "2"
        return self.enumerants[self.struct(struct).findall("member")[0].attrib["values"]]

    def feature_structs(self, extension: str) -> list[str]:
        names = [t.attrib["name"] for t in self.extensions[extension].findall("require/type")]
        return [name for name in names if re.match(r"VkPhysicalDevice\w+Features", name)]

    def use_extension(self, name: str) -> None:
        if name in self.extensions and name not in self.used_extensions:
            self.used_extensions.add(name)
            for struct in [] if name in self.promoted else self.feature_structs(name):
                row = (len(self.features(struct)), name)
                number = self.structure_type(struct)
                self.used_structs[number] = min(row, self.used_structs.get(number, row))
            for needed in re.findall(r"\w+", self.extensions[name].get("depends", "")):
                self.use_extension(needed)

    def feature_test(self, enable: Element) -> str | None:
        feature = enable.attrib["feature"]
        homes = [(struct, "") for struct in CORE_STRUCTS]
        for extension in enable.attrib["requires"].split(","):
            if extension in self.extensions:
                homes += [(struct, extension) for struct in self.feature_structs(extension)]
        for struct, extension in homes:
            features = self.features(struct)
            if feature in features:
                self.use_extension(extension)
                return f"FEATURE({self.structure_type(struct)}, {features.index(feature)})"
        return None

    def test(self, enable: Element) -> str | None:
        """One way to meet a requirement, or None if a 1.3 device has no such way."""
        if "version" in enable.attrib:
            return "CORE" if int(enable.attrib["version"][-1]) <= CORE_MINOR else None
        if "feature" in enable.attrib:
            return self.feature_test(enable)
        if enable.get("requires", "").startswith("VK_VERSION"):
            if enable.attrib["value"] == "VK_TRUE":
                return f"PROPERTY({enable.attrib['member']})"
            return f"SUBGROUP({enable.attrib['value']})"
        extension = enable.get("extension", enable.get("requires", ""))
        self.use_extension(extension)
        return f'EXTENSION("{extension}")' if extension in self.extensions else None

    def tests(self, requirement: Element) -> list[str]:
        found = [test for test in map(self.test, requirement.findall("enable")) if test]
        return ["CORE"] if "CORE" in found else list(dict.fromkeys(found))


def capability_names(grammar_dir: Path) -> dict[str, str]:
    """Each capability's name as compiler/ir/enumerants.def has it, by any of its names."""
    grammar = json.loads((grammar_dir / "spirv.core.grammar.json").read_text())
    kind = next(kind for kind in grammar["operand_kinds"] if kind["kind"] == "Capability")
    return {
        alias: entry["enumerant"]
        for entry in kind["enumerants"]
        for alias in [entry["enumerant"], *entry.get("aliases", [])]
    }


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    root = ElementTree.parse(sys.argv[1]).getroot()
    registry = Registry(root)
    names = capability_names(Path(sys.argv[2]))
    rows = []
    for requirement in root.findall("spirvcapabilities/*") + root.findall("spirvextensions/*"):
        name = requirement.attrib["name"]
        if name in names or name.startswith("SPV_"):
            for test in registry.tests(requirement):
                start = f'REQUIREMENT("{names.get(name, name)}",'
                space = " " if len(start + test) < 99 else "\n            "
                rows.append(f"{start}{space}{test})")
    for number, (count, extension) in sorted(registry.used_structs.items()):
        rows.append(f'FEATURE_STRUCT({number}, {count}, "{extension}")')
    rows += [f'DEVICE_EXTENSION("{name}")' for name in sorted(registry.used_extensions)]
    release = root.findall("types/type[name='VK_HEADER_VERSION']/name")[0].tail or ""
    print(f"// Written by tools/tables/vulkan_tables.py from Khronos' registry, header{release}.")
    print("// REQUIREMENT(capability or SPIR-V extension, one way to meet it)")
    print("// FEATURE_STRUCT(sType, number of features, the extension that brings it)")
    print("// DEVICE_EXTENSION(one that a row above needs, or that such a one depends on)")
    print("\n".join(dict.fromkeys(rows)))


if __name__ == "__main__":
    main()
