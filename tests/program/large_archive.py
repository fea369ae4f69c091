"""Writes an archive of members of 1 MB, with nothing of tor's.

    large_archive.py KIND OUT COUNT [NUMBER=TEXT ...]

KIND is `stored` or `deflated` for a ZIP, or `page` for the format of
large_archive.md. NUMBER=TEXT gives that member other content.
"""
import random
import struct
import sys
import zipfile
import zlib

SIZE = 1_000_000


def members(count, replaced):
    # Half of each member is noise, so deflate about halves it.
    noise = random.Random(1).randbytes(SIZE // 2)
    for number in range(count):
        start = b"member %d\0" % number + noise
        yield replaced.get(number, start.ljust(SIZE, b"\0"))


def write_zip(path, method, contents):
    with zipfile.ZipFile(path, "w") as archive:
        for number, content in enumerate(contents):
            name = zipfile.ZipInfo(f"m{number}.dat")
            archive.writestr(name, content, method, compresslevel=1)


def write_page(path, count, contents):
    with open(path, "wb") as out:
        table = b""
        out.seek(8 + 16 * count)
        for content in contents:
            table += struct.pack(
                "<QII", out.tell(), len(content), zlib.crc32(content))
            out.write(content)
        out.seek(0)
        out.write(b"BIGA" + struct.pack("<I", count) + table)


def main(kind, path, count, *edits):
    pairs = (edit.split("=") for edit in edits)
    contents = members(int(count), {int(n): t.encode() for n, t in pairs})
    if kind == "page":
        write_page(path, int(count), contents)
    else:
        write_zip(path, getattr(zipfile, "ZIP_" + kind.upper()), contents)


main(*sys.argv[1:])
