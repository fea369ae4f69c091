"""Each command gives the same output, exit code and files on both systems."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from sandbox import (FOREIGN, LINUX, TOP, WINDOWS, Sandbox, snapshot,
                     windows_path)

EVENTS = "event/event_data.dat"
REPORT = "2027-01-15-unnumbered.json"


class SameResults(Sandbox):
    def setUp(self):
        super().setUp()
        self.twin = self.new_folder()

    def in_both(self, change):
        change(self.dir)
        change(self.twin)

    def copy(self, source, name):
        self.in_both(lambda top: shutil.copytree(source, top / name))

    def same(self, *words, code=0):
        """A Path among `words` is typed as each system's users type it."""
        linux = self.finish(self.start(LINUX["tor"], *words, folder=self.twin))
        typed = [str(word).replace("/", "\\") if isinstance(word, Path)
                 else word for word in words]
        windows = self.finish(self.start(WINDOWS["tor"], *typed))
        self.assertEqual((windows[0], linux[0]), (code, code),
                         (windows, linux))
        self.assertEqual(windows[2], linux[2])
        self.assertEqual(windows[1], linux[1])
        self.assertEqual(snapshot(self.dir), snapshot(self.twin))
        return linux[1]

    def export_a_mod(self, name, entry):
        self.same("export", "Data", "--out", name)
        rows = f"{name}/{EVENTS}/{entry}.invk/rows.jsonl"

        def change_an_id(top):
            text = (top / rows).read_text()
            old = re.search(r'"id": ?\d+', text)[0]
            (top / rows).write_text(text.replace(old + ",", '"id":4321,'))
        self.in_both(change_an_id)

    def test_each_command_has_a_test_here(self):
        listing = self.same("--help").split("\nOptions")[0]
        commands = re.findall(r"^  (\S+)", listing, re.MULTILINE)
        self.assertIn("round-trip", commands)
        for command in commands:
            self.same(command, "--help")
            self.assertTrue(hasattr(self, "test_" + command.replace("-", "_")),
                            command)

    def test_round_trip(self):
        self.copy(TOP / "fixtures", FOREIGN)
        self.assertIn("21/21 invk", self.same("round-trip", "Data"))
        self.same("round-trip", Path("Data", EVENTS + "#7"), "--json")
        self.same("round-trip", FOREIGN, "--verbose", "--jobs", "1", code=1)
        self.same("round-trip", FOREIGN, "--exclude", "[m]alf*", "--junit",
                  Path("ré/sults.xml"), code=1)
        self.same("round-trip", Path("no/such"), code=2)

    def test_a_page_from_outside(self):
        self.copy(TOP / "docs/examples", FOREIGN)
        self.copy("/usr/share/sounds/alsa", "sounds")
        self.assertIn("wav", self.same("round-trip", "sounds", "--docs",
                                       FOREIGN))

    def write(self, name, content):
        def put(top):
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_bytes(content)
        self.in_both(put)

    def test_import(self):
        """The page also needs ICU, which tor.exe has its own build of."""
        self.write("note.ksy", b"meta: {id: note}\nseq:\n"
                   b"- {id: magic, contents: NOTE}\n"
                   b"- {id: text, type: strz, encoding: Shift_JIS}\n")
        self.write("a.note", "NOTE日本\0".encode("shift_jis"))
        self.same("import", "note.ksy", "--out", FOREIGN)
        self.assertIn("日本", self.same("show", "a.note", "--docs", FOREIGN))

    def test_a_zstd_stream(self):
        self.write("pages/formats/box.md", b"## Box\n\n"
                   b"| Type | Name | Value |\n|---|---|---|\n"
                   b'| raw[3] | magic | "BOX" |\n'
                   b"| u8[] via zstd | numbers | |\n")
        self.write("a.box", b"BOX" + subprocess.check_output(
            ["zstd"], input=bytes(range(9)) * 9))
        self.assertIn("1/1 box", self.same("round-trip", "a.box", "--docs",
                                           "pages"))

    def test_archives_that_are_mapped_or_spilled(self):
        for kind in ("stored", "deflated"):
            self.in_both(lambda top: subprocess.run(
                ["python3", TOP / "tests/program/large_archive.py", kind,
                 top / f"{kind}.zip", "70"], check=True))
        self.same("export", "stored.zip", "deflated.zip", "--out", "rows")
        self.assertIn("2 identical",
                      self.same("build", "rows", "--out", "built"))
        # A hang at the exit of such a run shows only now and then.
        for _ in range(15):
            self.tor("build", "rows", "--out", "again")

    def test_a_project_file(self):
        self.write("tor.toml", 'paths = ["Data"]\r\ngolden = "é"\r\n'.encode())
        self.same("accept")
        self.assertIn("gate passed", self.same("gate"))

    def test_csv(self):
        self.same("export", "Data", "--csv", "--out", FOREIGN)
        self.same("read-back", "Data", "--rows", FOREIGN)

    def test_export(self):
        for game in ("theron", "iw8", "psp", "wrappers"):
            self.copy(TOP / "fixtures" / game, game)
            self.same("export", game, "--out", Path(FOREIGN, game),
                      "--exclude", "malformed", "--exclude", "bad-*")

    def test_read_back(self):
        self.same("read-back", "Data")
        self.export_a_mod(FOREIGN, 7)
        self.same("read-back", "Data", "--rows", FOREIGN, code=1)

    def test_build(self):
        self.same("export", "Data", "--out", "rows")
        self.same("build", "rows", "--out", Path("out", FOREIGN))
        self.assertEqual(snapshot(self.dir / "out" / FOREIGN),
                         snapshot(self.dir / "Data"))
        self.export_a_mod("mod", 7)
        self.same("build", "mod", "--out", Path("out", FOREIGN))
        self.same("build", "mod", "--out", "few", "--changed-only",
                  "--game", "Data")

    def test_diff(self):
        self.export_a_mod(FOREIGN, 7)
        self.assertIn("4321", self.same("diff", "Data", FOREIGN, code=1))

    def test_merge(self):
        self.export_a_mod("one", 7)
        self.export_a_mod(FOREIGN, 7)
        self.same("merge", "one", FOREIGN, "--base", "Data", "--out", "both")

    def test_accept(self):
        self.same("accept", "Data", "--golden", FOREIGN)
        self.in_both(lambda top: (top / "Data" / EVENTS).rename(
            top / "Data/event" / (FOREIGN + ".dat")))
        self.same("gate", "Data", "--golden", FOREIGN, code=1)
        self.same("accept", "Data", "--golden", FOREIGN)
        self.same("accept", "Data", "--golden", "hashes", "--hashes-only")

    def test_gate(self):
        self.copy(TOP / "fixtures", "fixtures")
        self.copy(TOP / "golden", "golden")
        self.same("gate", "fixtures", "--golden", "golden", "--strict")

    def test_report(self):
        self.same("report", "Data", "--out", FOREIGN, "--reviewer", "Åsa")
        written = Path(FOREIGN, REPORT)
        self.same("report", "Data", "--verify", written)
        self.same("report", "--check", written)
        self.same("report", "--compare", written, written)

    def test_query(self):
        self.same("query", "select * from invk", "Data")
        self.same("query", "select entry, avg(id), median(id), sqrt(count(*)),"
                  " 'é\"\\' from invk group by 1", "Data", "--csv")

    def test_survey(self):
        self.copy("/usr/share/sounds/alsa", FOREIGN)
        self.same("survey", "Data", FOREIGN)
        self.same("survey", FOREIGN, "--magic", "RIFF", "--draft")

    def test_show(self):
        self.same("show", Path("Data", EVENTS + "#7"))
        self.same("show", Path("Data", EVENTS + "#7"), "--hex")

    def test_lint(self):
        self.copy(TOP / "fixtures/story", FOREIGN)
        self.same("lint", "Data")
        self.same("lint", FOREIGN, "--json")

    def cross_check(self, *words):
        shutil.copy(TOP / "fixtures/every-opcode/all.invk", self.dir)
        results = []
        for system, peer in ((LINUX, LINUX["peer"]),
                             (WINDOWS, windows_path(WINDOWS["peer"]))):
            results.append(self.finish(self.start(
                system["tor"], "cross-check", "all.invk", "--format", "invk",
                "--timeout", "3", "--", peer, *words)))
        return results

    def test_cross_check(self):
        self.copy(TOP / "fixtures/every-opcode", "entry")
        self.same("export", Path("entry/all.invk"), "--out", FOREIGN)
        rows, = (self.dir / FOREIGN).rglob("rows.jsonl")
        linux, windows = self.cross_check("replay", "all.invk",
                                          os.path.relpath(rows, self.dir))
        self.assertEqual(windows, linux)
        self.assertEqual(windows[0], 0, windows)

    def test_a_codec_that_misbehaves(self):
        for words, said in ((["hang"], "did not end"), (["flood"], "flooded"),
                            (["", 'a "b\\"', "c d\\", "é*"],
                             '<><a "b\\"><c d\\><é*><decode>')):
            linux, windows = self.cross_check(*words)
            self.assertEqual(windows, linux)
            self.assertIn(said, windows[1])
        self.assertIn("crashed with exception 0xC000001D",
                      self.cross_check("crash")[1][1])

    def test_bench(self):
        """Times differ, so only the work is compared."""
        words = ["bench", "Data", "--repeats", "3", "--command", "a=echo a"]
        windows = self.tor_json(*words)
        linux = json.loads(self.finish(
            self.start(LINUX["tor"], *words, "--json"))[1])
        self.assertEqual(windows.keys(), linux.keys())
        for key in ("ok", "data"):
            self.assertEqual(windows[key], linux[key])
        self.assertIn("Windows", windows["machine"])
        self.assertIn("found 4", self.tor("bench", "Data", "--command",
                                          "a=exit 4", code=2))
