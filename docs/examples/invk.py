"""A strict invk codec, for `tor cross-check Data --format invk -- python3 invk.py`."""

import json
import re
import struct
import sys
from pathlib import Path

Row = dict[str, int | str | None]

PAGES = Path(__file__).parent.parent / "formats"
END = b"\xff\xff"
CMPS = ["==", "!=", "<", "<=", ">", ">="]
CODES = {"u8": "B", "i8": "b", "u16": "H", "i16": "h", "u32": "I", "i32": "i"}
SECTIONS = re.findall(r"^\| \d+ \| `(\w+)`", (PAGES / "invk.md").read_text("utf-8"), re.M)
OPCODES = {
    int(number, 16): (name, re.findall(r"(\w+):(\w+)", operands))
    for number, name, operands in re.findall(
        r"^\| `(0x\w+)` \| [a-z]+ \| `(\w+)` \|([^|]*)", (PAGES / "task.md").read_text("utf-8"), re.M
    )
}


def require(holds: bool, rule: str) -> None:
    """Exit code 1 is a refusal."""
    if not holds:
        sys.exit(f"refused by invk.{rule}")


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def take(self, size: int) -> bytes:
        require(self.at + size <= len(self.data), "truncated")
        self.at += size
        return self.data[self.at - size:self.at]

    def number(self, kind: str) -> int:
        code = "<" + CODES[kind]
        return int(struct.unpack(code, self.take(struct.calcsize(code)))[0])


def read_child(source: Reader, section: str, child: int) -> list[Row]:
    rows: list[Row] = []
    child_id = source.number("u16")
    while (opcode := source.number("u16")) != 0xFFFF:
        require(opcode in OPCODES, "opcode")
        name, operands = OPCODES[opcode]
        row: Row = {"section": section, "child": child, "id": child_id, "step": len(rows), "op": name}
        for operand, kind in operands:
            value = source.number(kind)
            is_named = operand == "cmp" and value < len(CMPS)
            row[operand] = CMPS[value] if is_named else value
        rows.append(row)
    require(len(rows) > 0, "empty_child")
    return rows


def decode(data: bytes) -> list[Row]:
    source = Reader(data)
    require(source.take(4) == b"INVK", "magic")
    require(source.number("u16") == len(SECTIONS), "section_count")
    require(source.take(2) == END, "padding")
    offsets = [source.number("u32") for _ in SECTIONS]
    children: list[list[Row]] = []
    for section, offset in zip(SECTIONS, offsets):
        require(offset == source.at, "section_offset")
        count = source.number("u16")
        if count == 0:
            require(source.take(2) == END, "empty_section")
        for _ in range(count):
            children.append(read_child(source, section, len(children)))
    require(re.fullmatch(rb"\xff{0,15}\0*", data[source.at:]) is not None, "trailing_bytes")
    return [row for child in children for row in child]


def pack(kind: str, cell: int | str | None) -> bytes:
    return struct.pack("<" + CODES[kind], CMPS.index(str(cell)) if cell in CMPS else int(str(cell)))


def encode(rows: list[Row]) -> bytes:
    by_name = {name: (opcode, operands) for opcode, (name, operands) in OPCODES.items()}
    children: dict[str, list[bytes]] = {section: [] for section in SECTIONS}
    for row in rows:
        section = children[str(row["section"])]
        if row["step"] == 0:
            section.append(pack("u16", row["id"]))
        opcode, operands = by_name[str(row["op"])]
        section[-1] += pack("u16", opcode) + b"".join(pack(kind, row[name]) for name, kind in operands)
    header = b"INVK" + pack("u16", len(SECTIONS)) + END
    body = b""
    for section in children.values():
        header += pack("u32", 8 + 4 * len(SECTIONS) + len(body))
        body += pack("u16", len(section)) + END.join(section) + END
    return header + body


def main() -> None:
    if sys.argv[1:] == ["decode", "invk"]:
        for row in decode(sys.stdin.buffer.read()):
            print(json.dumps(row))
    elif sys.argv[1:] == ["encode", "invk"]:
        sys.stdout.buffer.write(encode([json.loads(line) for line in sys.stdin]))
    else:
        print("usage: invk.py decode|encode invk", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
