"""What only Windows does to paths, names and open files."""

import re
import shutil
import subprocess
import zipfile

from sandbox import PREFIX, WINDOWS, Sandbox, snapshot, windows_path

EVENTS = "event/event_data.dat"


class Paths(Sandbox):
    def mount(self, name, folder):
        """A drive or share that Wine serves from a local folder."""
        link = PREFIX / "dosdevices" / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(folder)
        self.addCleanup(link.unlink)

    def test_every_form_of_path_reaches_the_files(self):
        self.mount("unc/games/share", self.dir)
        whole = windows_path(self.dir)
        for at, top in enumerate((whole, whole[2:], "z:" + whole[2:].upper(),
                                  "\\\\?\\" + whole, ".", "\\\\games\\share",
                                  "\\\\?\\UNC\\games\\share")):
            with self.subTest(top):
                said = self.tor("export", top + "\\Data\\", "--out",
                                f"{top}\\rows\\{at}")
                said += self.tor("build", f"{top}\\rows\\{at}", "--out",
                                 f"{top}\\built\\{at}")
                self.assertNotIn("\\", said)
                self.assertEqual(snapshot(self.dir / f"built/{at}"),
                                 snapshot(self.dir / "Data"))

    def test_wildcards_are_expanded_in_paths_only(self):
        self.assertIn("21/21 invk", self.tor("round-trip", "Data\\*"))
        said = self.tor("round-trip", "D?ta\\EV*\\*.dat", "--exclude", "D*x")
        self.assertIn("invk", said)
        self.assertIn("--exclude D*x matched nothing", said)
        self.assertIn("matches", self.tor("round-trip", "*.none", code=2))

    def test_a_path_that_lost_its_quotes_is_named(self):
        whole = windows_path(self.dir / "Data")
        self.assertIn(f'needs quotes: "Z:{self.dir}/Data"',
                      self.tor("report", *whole.split(), code=2))
        self.assertIn("quotes were not closed",
                      self.tor("report", whole + '" --force', code=2))

    def test_paths_on_two_drives_are_refused(self):
        self.mount("q:", self.new_folder())
        self.assertIn("different drives",
                      self.tor("round-trip", "Data", "Q:\\Data", code=2))
        self.tor("diff", "Data", "Q:\\Data")
        self.tor("export", "Data", "--out", "Q:\\rows")

    def test_a_drive_that_is_not_there_is_named(self):
        self.assertIn("there is no drive R:/",
                      self.tor("export", "Data", "--out", "R:\\a\\b", code=2))

    def test_another_letter_case_does_not_overwrite_a_source(self):
        self.tor("export", "Data", "--out", "rows")
        self.assertIn("source", self.tor("build", "rows", "--out", "DATA",
                                         code=2))
        self.assertIn("source", self.tor("export", "Data", "--out", "DATA",
                                         code=2))

    def test_the_report_of_an_owner_changes_and_reveals_nothing(self):
        owner = self.new_folder()
        before = snapshot(owner)
        whole = windows_path(owner / "Data")
        (owner / "Data/unreadable.").touch()
        for at, data in enumerate((whole, whole[2:], "\\\\?\\" + whole)):
            self.tor("report", data, "--out", f"{at}", code=2)
        (owner / "Data/unreadable.").unlink()
        self.tor("report", whole, "--expect", "invk=21")
        self.assertEqual(snapshot(owner), before)
        written = [path for path in self.dir.glob("*/*") if path.is_file()
                   and path.parent.name != "Data"]
        self.assertEqual(len(written), 16)
        for path in written:
            self.assertNotIn(owner.parent.name, path.read_text(), path)


class Names(Sandbox):
    def build_as(self, name):
        shutil.rmtree(self.dir / "rows", ignore_errors=True)
        self.tor("export", "Data/" + EVENTS, "--out", "rows")
        self.edit(self.dir / "rows" / EVENTS / "manifest.json",
                  f'"{EVENTS}"', f'"{name}"')
        before = snapshot(self.dir)
        said = self.tor("build", "rows", "--out", "out/in", code=2)
        self.assertEqual(snapshot(self.dir), before)
        return said

    def test_a_manifest_cannot_lead_outside(self):
        for name in (r"..\\x", r"a\\..\\..\\x", r"\\x", "Z:x", r"Z:\\x"):
            with self.subTest(name):
                self.assertRegex(self.build_as(name),
                                 "manifest.json.*could lead outside")

    def test_a_name_that_windows_cannot_hold_is_refused(self):
        for name, cause in (("NUL", "device"), ("CON", "device"),
                            ("a/aux.x", "device"), ("com1 .x/a", "device"),
                            ("dot.", "dot or space"), (".. /x", "or space"),
                            ("q?.x", "no ?"), ("ab:stream", "no :")):
            with self.subTest(name):
                said = self.build_as(name)
                self.assertIn(name, said)
                self.assertIn(cause, said)
        self.assertIn("device", self.tor("export", "Data", "--out", "nul",
                                         code=2))

    def test_a_source_with_such_a_name_is_not_taken_for_another(self):
        (self.dir / "Data" / (EVENTS + ".")).write_bytes(b"other")
        self.assertIn(EVENTS + ".: cannot read: Windows drops",
                      self.tor("round-trip", "Data", code=2))

    def test_a_member_with_such_a_name_is_read_but_not_written(self):
        with zipfile.ZipFile(self.dir / "mod.zip", "w") as archive:
            archive.write(self.dir / "Data" / EVENTS, EVENTS)
            archive.writestr("aux.txt", "text")
        self.tor("round-trip", "mod.zip", "--exclude", "none")
        self.assertIn("device", self.tor("merge", "mod.zip", "--base", "Data",
                                         "--out", "out", code=2))

    def test_two_names_in_another_case_do_not_collide_unseen(self):
        (self.dir / "two").mkdir()
        for name in ("a.x", "b.x"):
            shutil.copy(self.dir / "Data" / EVENTS, self.dir / "two" / name)
        self.tor("export", "two", "--out", "rows")
        self.edit(self.dir / "rows/b.x/manifest.json", '"b.x"', '"A.x"')
        self.assertIn("takes its name for that of another",
                      self.tor("build", "rows", "--out", "out", code=2))
        self.assertFalse((self.dir / "out").exists())

    def test_a_path_that_is_too_long_is_refused(self):
        self.assertIn("259 characters",
                      self.tor("export", "Data", "--out", "x" * 200, code=2))


class Writes(Sandbox):
    def hold(self, *words):
        peer = self.start(WINDOWS["peer"], *words)
        self.assertEqual(peer.stdout.readline(), b"held\n")
        return peer

    def start_waiting(self, *words):
        process = self.start(WINDOWS["tor"], *words)
        self.assertIn(b"waiting for another run", process.stderr.readline())
        with self.assertRaises(subprocess.TimeoutExpired):
            process.wait(1)
        return process

    def test_a_lock_to_write_shuts_out_all_until_its_holder_dies(self):
        self.tor("export", "Data", "--out", "rows")
        holder = self.hold("lock-to-write", "ROWS")
        writer = self.start_waiting("export", "Data", "--out", "rows")
        reader = self.start_waiting("read-back", "Data", "--rows", "rows")
        holder.kill()
        self.assertEqual(self.finish(writer)[0], 0)
        self.assertEqual(self.finish(reader)[0], 0)

    def test_a_lock_to_read_shuts_out_writers_only(self):
        self.tor("export", "Data", "--out", "rows")
        holder = self.hold("lock-to-read", "rows")
        self.assertNotIn("waiting",
                         self.tor("read-back", "Data", "--rows", "rows"))
        writer = self.start_waiting("export", "Data", "--out", "rows")
        self.finish(holder)
        self.assertEqual(self.finish(writer)[0], 0)

    def tracing(self, calls):
        """The environment in which Wine logs these calls."""
        key = r"HKCU\Software\Wine\Debug"
        subprocess.run(["wine", "reg", "add", key, "/f", "/v", "RelayInclude",
                        "/d", calls], check=True, capture_output=True)
        return {"WINEDEBUG": "-all,+relay"}

    def test_a_file_that_is_open_for_a_moment_is_waited_for(self):
        self.tor("export", "Data", "--out", "rows")
        shutil.copytree(self.dir / "Data", self.dir / "out")
        (self.dir / "out" / EVENTS).write_bytes(b"older")
        holder = self.hold("open", "out/" + EVENTS)
        build = self.start(WINDOWS["tor"], "build", "rows", "--out", "out",
                           "--force", **self.tracing("Sleep"))
        self.assertTrue(any(b"Sleep(00000008)" in line
                            for line in build.stderr))
        self.finish(holder)
        self.assertEqual(self.finish(build)[0], 0)
        self.assertEqual(snapshot(self.dir / "out"),
                         snapshot(self.dir / "Data"))

    def test_each_file_is_flushed_before_the_first_rename(self):
        trace = self.tor("export", "Data", "--out", "rows",
                         **self.tracing("FlushFileBuffers;MoveFileExW"))
        before, after = re.split(r"Call \S+MoveFileExW", trace, 1)
        files = [path for path in (self.dir / "rows").rglob("*")
                 if path.is_file()]
        flushed = re.findall(r"Ret +kernel32.FlushFileBuffers\(\) retval=0*1 ",
                             before, re.IGNORECASE)
        self.assertGreater(len(flushed), len(files))
        self.assertIn("FlushFileBuffers", after)

    def test_a_file_that_cannot_be_replaced_stops_all_writing(self):
        self.tor("export", "Data", "--out", "rows")
        shutil.copytree(self.dir / "Data", self.dir / "out")
        for name in ("FileTable.bin", EVENTS):
            (self.dir / "out" / name).write_bytes(b"older")
        before = snapshot(self.dir)

        build = ("build", "rows", "--out", "out", "--force")
        holder = self.hold("open", "out/" + EVENTS)
        self.assertIn("another program has it open", self.tor(*build, code=2))
        self.finish(holder)
        (self.dir / "out" / EVENTS).chmod(0o444)
        self.assertIn("read-only", self.tor(*build, code=2))
        self.assertEqual(snapshot(self.dir), before)

        (self.dir / "out" / EVENTS).chmod(0o644)
        self.tor(*build)
        self.assertEqual(snapshot(self.dir / "out"),
                         snapshot(self.dir / "Data"))

    def test_no_link_is_followed_out_of_the_output(self):
        self.tor("export", "Data", "--out", "rows")
        for name in ("out", "elsewhere"):
            (self.dir / name).mkdir()
        (self.dir / "elsewhere/kept").touch()
        for name in ("event", ".tor-scratch-stage"):
            (self.dir / "out" / name).symlink_to(self.dir / "elsewhere")
            self.tor("build", "rows", "--out", "out", code=2)
            self.assertEqual(list(snapshot(self.dir / "elsewhere")), ["kept"])
