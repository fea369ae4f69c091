#!/usr/bin/env python3
"""Writes the synthetic inputs of ci/bench that a page describes into the folder that is given."""
import random
import struct
import sys
from pathlib import Path

top = Path(sys.argv[1])
rng = random.Random(1)


def put(path, data):
    (top / path).parent.mkdir(parents=True, exist_ok=True)
    (top / path).write_bytes(data)


def page(folder, *rows, item=()):
    """A row is an Offset, a Type and a Name. Each file starts with a magic and the count n."""
    head = "| Offset | Type | Name | Value |\n|---|---|---|---|\n"
    text = "## Root\n\n" + head + '| 0 | raw[4] | magic | "LONG" |\n| 4 | u32 | n | |\n'
    text += "".join(f"| {' | '.join(row)} | |\n" for row in rows)
    if item:
        text += "\n## Item\n\n" + head + "".join(f"| {' | '.join(row)} | |\n" for row in item)
    put(f"{folder}/formats/long.md", text.encode())


page("samples-page", ("next", "u16[n]", "samples"))
samples = b"LONG" + struct.pack("<I", 50_000_000) + rng.randbytes(100_000_000)
put("samples/a.long", samples)
for side, at in ("samples-a", 1000), ("samples-b", 90_000_000):
    put(f"{side}/a.long", samples[:at] + bytes([samples[at] ^ 1]) + samples[at + 1 :])

page("items-page", ("next", "Item[n]", "items"),
     item=[("0", "u32", "start"), ("at start", "cstr", "text")])
page("starts-page", ("next", "u32[n]", "starts"), ("at starts", "cstr[n]", "texts"))
count = 1_000_000
texts = b"".join(b"text %07d\0" % at for at in range(count))
starts = [8 + 4 * count + 13 * at for at in range(count)]
rng.shuffle(starts)
put("strings/a.long", b"LONG" + struct.pack(f"<{count + 1}I", count, *starts) + texts)
