"""Usage: archive.py plain|zlib|varint|base64 MODULE... >ARCHIVE

Writes SPIR-V modules as a Fossilize archive, for tests and for the fuzzer's seeds. The last two
kinds are the bare contents of an entry.
"""

import base64
import json
import struct
import sys
import zlib
from pathlib import Path

SAMPLER, SHADER_MODULE = 1, 4


def varints(module: bytes) -> bytes:
    data = bytearray()
    for (word,) in struct.iter_unpack("<I", module):
        while word >= 0x80:
            data.append(word & 0x7F | 0x80)
            word >>= 7
        data.append(word)
    return bytes(data)


def entry(tag: int, name: int, contents: bytes, compress: bool) -> bytes:
    stored = zlib.compress(contents) if compress else contents
    checksum = zlib.crc32(stored) if compress else 0
    sizes = struct.pack("<4I", len(stored), 2 if compress else 1, checksum, len(contents))
    return b"%024x%016x" % (tag, name) + sizes + stored


def describe(name: int, module: bytes, in_base64: bool = False) -> bytes:
    data = b"" if in_base64 else varints(module)
    record: dict[str, int | str] = {"codeSize": len(module), "flags": 0}
    if in_base64:
        record["code"] = base64.b64encode(module).decode()
    else:
        record.update(varintOffset=0, varintSize=len(data))
    text = json.dumps({"version": 6, "shaderModules": {f"{name:016x}": record}})
    return text.encode() + b"\0" + data


def main() -> None:
    kind, out = sys.argv[1], sys.stdout.buffer
    modules = [Path(path).read_bytes() for path in sys.argv[2:]]
    if kind in ("varint", "base64"):
        out.write(describe(1, modules[0], kind == "base64"))
        return
    out.write(b"\x81FOSSILIZEDB\0\0\0\6" + entry(SAMPLER, 1, b'{"version":6}', kind == "zlib"))
    for name, module in enumerate(modules, 1):
        out.write(entry(SHADER_MODULE, name, describe(name, module), kind == "zlib"))


if __name__ == "__main__":
    main()
