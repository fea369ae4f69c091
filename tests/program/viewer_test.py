"""Uses the page of `tor show --html` as a person would. show_test.cpp runs this, with `tor` on
PATH, in an empty folder. The files are synthetic, and their offsets follow from how they are packed.
"""

import struct
import subprocess
import unittest
import zlib
from pathlib import Path

from browser import Browser

MARKUP = '</script><img src=x onerror="document.title=1">'
PAGE = f"""## Box

| Offset | Size | Type | Name | Value |
|---|---|---|---|---|
| 0 | 4 | raw[4] | magic | "BOX1" |
| 4 | 4 | u32 | count | |
| 8 | | Item[count] | items | |
| next | 4 | u32 | packed_size | |
| next | packed_size | entry via zlib if packed_size > 0 | inner | |

## Item

| Offset | Size | Type | Name | Meaning | Confidence | Source |
|---|---|---|---|---|---|---|
| 0 | 2 | u16 | price | In coins. `{MARKUP}` | likely | A shop |
| 2 | 1 | u8 | length | | guess | A shop |
| 3 | | char[length] | name | | guess | A shop |
"""


def box(items, inner=b""):
    packed = zlib.compress(inner) if inner else b""
    rows = b"".join(struct.pack("<HB", price, len(name)) + name.encode() for price, name in items)
    return b"BOX1" + struct.pack("<I", len(items)) + rows + struct.pack("<I", len(packed)) + packed


SHOP = box([(300, "axe"), (513, "rope"), (7, MARKUP)], box([(9, "hidden gem")]))


class Viewer(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        Path("viewer/formats").mkdir(parents=True, exist_ok=True)
        Path("viewer/formats/box.md").write_text(PAGE)
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, content, code=0, name="shop.box"):
        Path(name).write_bytes(content)
        ran = subprocess.run(["tor", "show", name, "--docs", "viewer", "--html", "out.html"],
                             capture_output=True, text=True)
        self.assertEqual(ran.returncode, code, ran)
        self.browser.open(Path("out.html"))
        return self.browser

    def tearDown(self):
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])
        self.assertEqual(len(self.browser.seen("Network.requestWillBeSent")), 1)

    def assert_at(self, path, selected_bytes=None):
        self.assertEqual(self.browser.texts("#path"), [path])
        self.assertEqual(len(self.browser.texts('[aria-selected="true"]')), 1)
        if selected_bytes is not None:
            self.assertEqual(" ".join(self.browser.texts(".byte.selected")), selected_bytes)

    def search(self, query):
        self.browser.click("#path")
        self.browser.press("/")
        self.browser.type(query)
        self.browser.press("Enter")

    def test_a_byte_finds_its_field_and_a_field_its_bytes(self):
        page = self.show(SHOP)
        page.click('.byte[data-offset="15"]')
        self.assert_at("items[1].price", "01 02")
        self.assertEqual(dict(zip(page.texts("dt"), page.texts("dd"))), {
            "Value": "513 (0x201)", "Type": "u16", "Offset": "0xE (14)", "Size": "2 bytes",
            "Bytes": "typed", "Confidence": "likely", "Source": "A shop", "Page": "box.md:15",
            "Meaning": "In coins. " + MARKUP})
        page.click("#tree .value", '"axe"')
        self.assert_at("items[0].name", "61 78 65")

    def test_keys_move_through_the_tree_and_the_bytes(self):
        page = self.show(SHOP)
        page.press("ArrowDown", "ArrowDown")
        self.assert_at("count", "03 00 00 00")
        page.press("ArrowDown", "ArrowLeft", "ArrowDown")
        self.assert_at("packed_size")
        page.press("ArrowUp", "ArrowRight", "ArrowRight")
        self.assert_at("items[0]")
        page.click('.byte[data-offset="0"]')
        page.press("ArrowDown", "ArrowRight")
        self.assert_at("items[1].name", "72 6F 70 65")

    def test_a_stream_opens_and_is_left_again(self):
        page = self.show(SHOP)
        page.click(f'.byte[data-offset="{len(SHOP) - 1}"]')
        self.assert_at("inner")
        page.press("Enter")
        page.click('.byte[data-offset="11"]')
        self.assert_at("inner.items[0].name", b"hidden gem".hex(" ").upper())
        page.click("#leave")
        self.assertEqual(page.texts("#where"), [f"shop.box: {len(SHOP)} bytes"])

    def test_search_takes_values_names_paths_offsets_and_bytes(self):
        page = self.show(SHOP)
        for query, path in [("ROPE", "items[1].name"), ("items[2].price", "items[2].price"),
                            ("0x9", "items[0].price"), ("78 65", "items[0].name"),
                            ("length", "items[0].length")]:
            self.search(query)
            self.assert_at(path)
        page.press("Enter")
        self.assert_at("items[1].length")
        self.assertEqual(page.texts("#found"), ["2 of 4"])
        self.search("gem")
        self.assert_at("inner.items[0].name")

    def test_text_stays_text(self):
        page = self.show(SHOP, name="<b>&amp;{0}.box")
        page.click("#tree .row")
        self.assertEqual(page.texts("h1"), ["<b>&amp;{0}.box"])
        self.search("onerror")
        self.assertIn('"' + MARKUP.replace('"', '\\"') + '"', page.texts("#tree .value"))
        self.assertEqual(page.texts("img, b"), [])

    def test_it_opens_at_a_refusal(self):
        page = self.show(SHOP[:30], code=1)
        self.assert_at("items[2].name")
        self.assertEqual(page.texts(".byte.refused"), ["3C"])
        self.assertEqual(len(page.texts(".byte.unread")), 6)
        page.press("Home", "r")
        self.assert_at("items[2].name")

    def test_only_the_rows_in_view_exist(self):
        page = self.show(box([(number, "x") for number in range(20000)]))
        page.click("#map", across=0.5)
        self.assertRegex(page.texts("#path")[0], r"^items\[(99\d\d|100\d\d)\]\.")
        self.search("19999")
        self.assert_at("items[19999].price", "1F 4E")
        self.assertLess(len(page.texts("body *")), 2000)

    def test_past_its_limit_it_says_what_is_left_out(self):
        page = self.show(bytes(64 << 20) + b"end", name="zeros")
        self.assertIn("only the first 67108864 of 67108867 bytes", page.texts(".notice")[0])
        page.click('.byte[data-offset="0"]')
        page.press("End")
        self.assertEqual(page.texts("#hex .offset")[-1], "03fffff0")


if __name__ == "__main__":
    unittest.main()
