"""Runs the two programs in folders of their own. ci/windows sets Wine up."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
PREFIX = Path(os.environ["WINEPREFIX"])
LINUX = {"tor": TOP / "build/release/tor",
         "peer": TOP / "build/release/tor-peer"}
WINDOWS = {"tor": TOP / "build/packages/tor.exe",
           "peer": TOP / "build/static/windows/tor-peer.exe"}

# Outside every code page, and in part outside 16 bits.
FOREIGN = "Dätä 日本 🎮"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def digest(file):
    """An export records a hash of where its source lay. That may differ."""
    content = re.sub(rb'"location": ?"\w+"', b"", file.read_bytes())
    return hashlib.sha256(content).hexdigest()


def snapshot(folder):
    """Without the list of what was built, which is tied to the folder."""
    return {str(path.relative_to(folder)): path.is_file() and digest(path)
            for path in sorted(folder.rglob("*"))
            if path.name != ".tor-written.json"}


class Sandbox(unittest.TestCase):
    maxDiff = None

    def new_folder(self):
        """Holds Data, a copy of the fixtures' game."""
        top = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, top)
        shutil.copytree(TOP / "fixtures/Data", top / FOREIGN / "Data")
        return top / FOREIGN

    def setUp(self):
        self.dir = self.new_folder()

    def start(self, program, *words, folder=None, **environment):
        wine = ["wine"] if program.suffix == ".exe" else []
        process = subprocess.Popen(
            [*wine, program, *words], cwd=folder or self.dir,
            env={**os.environ, "GITHUB_ACTIONS": "",
                 "SOURCE_DATE_EPOCH": "1800000000", **environment},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process):
        out, err = process.communicate(timeout=120)
        return process.returncode, out.decode(), err.decode()

    def tor(self, *words, code=0, **options):
        """What tor.exe prints, on both streams."""
        ran = self.finish(self.start(WINDOWS["tor"], *words, **options))
        self.assertEqual(ran[0], code, ran)
        return ran[1] + ran[2]

    def tor_json(self, *words):
        return json.loads(self.tor(*words, "--json"))

    def edit(self, path, old, new):
        text = path.read_text()
        self.assertIn(old, text)
        path.write_text(text.replace(old, new, 1))
