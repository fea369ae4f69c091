// Members that are added to an archive, removed from it and moved in it, through an export.

#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

Blob one_task(std::uint16_t id) {
  return fixtures::Tasks{{{id}}}.bytes();
}

class ArchiveMembers : public ProgramTest {
 protected:
  void run(const std::string& command) const {
    const Ran ran = sh(command);
    ASSERT_EQ(ran.code, 0) << command << ran;
  }

  /// Runs Python on the list `rows`, which is a file's lines.
  void change(const std::string& file, const std::string& code) const {
    write("change.py", "import json\nrows = [json.loads(line) for line in open('" + file + "')]\n" +
                           code + "\nopen('" + file +
                           "', 'w').writelines(json.dumps(row) + '\\n' for row in rows)\n");
    run("python3 change.py");
  }

  /// "name=content" for each member in the directory's order, once two other readers accept it.
  std::string unzipped(const std::string& file) const {
    run("unzip -t " + file);
    const Ran ran = sh(R"(python3 -c 'import sys, zipfile
archive = zipfile.ZipFile(sys.argv[1])
offsets = [one.header_offset for one in archive.infolist()]
assert archive.testzip() is None and offsets == sorted(offsets)
print(*(one.filename + "=" + archive.read(one).decode() for one in archive.infolist()), end="")' )" +
                       file);
    EXPECT_EQ(ran.code, 0) << ran;
    return ran.out;
  }

  void expect_refused(const std::string& message) const {
    const Ran ran = tor("build rows --out refused");
    EXPECT_EQ(ran.code, 1) << ran;
    EXPECT_THAT(ran.out, HasSubstr(message));
    EXPECT_FALSE(has("refused"));
  }

  void export_zip(const std::string& command = "zip in/x.zip a b c") const {
    for (const char* name : {"a", "b", "c"}) write(name, Blob(name) + "-------------------");
    run("rm -rf in rows out && mkdir in && " + command);
    tor_ok("export in --out rows");
  }

  void export_pack() const {
    write("in/x.pack", fixtures::pakd({one_task(1), one_task(2), Blob(16, 'c')}));
    tor_ok("export in --out rows");
  }

  const std::string zip_rows = "rows/x.zip/_0.zip/members.jsonl";
  const std::string pack_rows = "rows/x.pack/_0.pakd/entries.jsonl";
  const std::string a = "a=a-------------------";
  const std::string b = "b=b-------------------";
  const std::string c = "c=c-------------------";
};

TEST_F(ArchiveMembers, AZipGainsLosesAndReordersThem) {
  for (const char* command : {"zip in/x.zip a b c", "zip -0 in/x.zip a b c",
                              "zip -fz in/x.zip a b c", "zip - a b c | cat > in/x.zip"}) {
    SCOPED_TRACE(command);
    export_zip(command);
    change(zip_rows, "rows.reverse()");
    tor_ok("build rows --out out --strict");
    EXPECT_EQ(unzipped("out/x.zip"), c + ' ' + b + ' ' + a);

    change(zip_rows, "del rows[0]\nrows.insert(1, dict(rows[0], name='new.hex', member=9))");
    run("rm -rf rows/x.zip/2.c.raw rows/x.zip/_0.zip/stream.2.bin");
    write("rows/x.zip/9.new.hex", "41 42");
    EXPECT_THAT(tor_ok("build rows --out out --strict").out,
                HasSubstr("added member 9 from 9.new.hex"));
    EXPECT_EQ(unzipped("out/x.zip"), b + " new.hex=41 42 " + a);
  }
}

TEST_F(ArchiveMembers, AZipKeepsAnOrderThatIsNotItsDirectorys) {
  export_zip();
  change(zip_rows, "rows[0]['file_order'], rows[2]['file_order'] = 2, 0\ndel rows[1]");
  run("rm -r rows/x.zip/1.b.raw");
  tor_ok("build rows --out out");
  run("unzip -t out/x.zip");
  EXPECT_EQ(tor_ok("query 'select name, file_order from zip' out --csv").out,
            "name,file_order\na,1\nc,0\n");
}

TEST_F(ArchiveMembers, AZipMayHaveOneOrNone) {
  export_zip("zip in/x.zip a");
  change(zip_rows, "rows.insert(0, dict(rows[0], name='n', member=1))");
  write("rows/x.zip/1", "new");
  tor_ok("build rows --out out");
  EXPECT_EQ(unzipped("out/x.zip"), "n=new " + a);
  EXPECT_THAT(tor("diff in rows").out, HasSubstr("inserted entry (\"n\""));

  export_zip("zip in/x.zip a b");
  change(zip_rows, "del rows[0]");
  run("rm -r rows/x.zip/0.a.raw");
  tor_ok("build rows --out out");
  EXPECT_EQ(unzipped("out/x.zip"), b);
  EXPECT_THAT(tor("diff in out").out, HasSubstr("removed entry (\"a\""));

  change(zip_rows, "rows.clear()");
  run("rm -r rows/x.zip/1.b.raw");
  tor_ok("build rows --out out --allow rows.emptied");
  EXPECT_EQ(read("out/x.zip"), "PK\5\6" + Blob(18, '\0'));
}

TEST_F(ArchiveMembers, APackGainsLosesAndReordersThem) {
  export_pack();
  change(pack_rows, "rows = [rows[2], {'index': 5}, rows[1], {'index': 4}]");
  run("mv rows/x.pack/0.task rows/x.pack/4.task");
  edit("rows/x.pack/4.task/rows.jsonl", "\"id\":1", "\"id\":4");
  write("rows/x.pack/5.bin", one_task(5));
  tor_ok("build rows --out out");
  // Unknown bytes were exported with their padding, so they are stock again.
  EXPECT_EQ(read("out/x.pack"),
            fixtures::pakd({Blob(16, 'c'), one_task(5), one_task(2), one_task(4)}));
  EXPECT_EQ(tor("read-back in --rows rows").code, 1);
  tor_ok("lint rows");
}

TEST_F(ArchiveMembers, PaddingThatIsNotStockGoesWithItsEntry) {
  const Blob padded = fixtures::pakd({one_task(1), one_task(2)});
  write("in/x.pack", padded.substr(0, padded.size() - 1) + '!');
  tor_ok("export in --out rows");
  change(pack_rows, "rows.reverse()");
  tor_ok("build rows --out out");
  Blob expected = fixtures::pakd({one_task(2), one_task(1)});
  expected[expected.find(one_task(1)) - 1] = '!';
  EXPECT_EQ(read("out/x.pack"), expected);
}

TEST_F(ArchiveMembers, DiffFollowsOneThatMoved) {
  export_zip();
  change(zip_rows, "rows = [rows[2], rows[0], rows[1]]");
  write("rows/x.zip/2.c.raw/data.bin", "C-------------------");
  EXPECT_THAT(tor("diff in rows --json").problems("message"),
              ElementsAre("moved entry (\"c\", now #0)", "63 -> 43"));
}

TEST_F(ArchiveMembers, RowsWithoutNumbersCannotComeOrGo) {
  export_zip();
  change(zip_rows, "for row in rows: del row['member']");
  tor_ok("build rows --out out");
  EXPECT_EQ(read("out/x.zip"), read("in/x.zip"));
  change(zip_rows, "del rows[0]");
  expect_refused("each row needs one");
  run("rm -r rows/x.zip/2.c.raw");
  expect_refused("each row needs one");
}

TEST_F(ArchiveMembers, RowsAndFoldersMustAgree) {
  export_pack();
  const std::string exported = read(pack_rows);
  change(pack_rows, "del rows[1]");
  expect_refused("rows/x.pack/1.task: rows.invalid: no row names member 1");
  change(pack_rows, "rows.append({'index': 0})");
  expect_refused("another row names member 0 too");

  write(pack_rows, exported);
  write("rows/x.pack/3.bin", "new");
  expect_refused("rows/x.pack/3.bin: export.unlisted: no row names member 3");
  change(pack_rows, "rows.append({'index': 3})");
  write("rows/x.pack/3.txt", "other");
  expect_refused("3.bin and 3.txt would both be member 3");
  run("rm rows/x.pack/3.*");
  expect_refused("there is no member 3");
  run("cp -r rows/x.pack/0.task rows/x.pack/3.invk");
  expect_refused("it is no copy of another member's folder");
  run("rm -r rows/x.pack/3.invk");
  write("rows/x.pack/3.bin", "pakd\xFF\xFF\xFF\xFF");
  expect_refused("pakd.truncated");

  write(pack_rows, exported);
  run("rm -r rows/x.pack/3.bin rows/x.pack/1.task");
  expect_refused("there is no member 1");
}

TEST_F(ArchiveMembers, WhatAPageRequiresCannotBeMovedAway) {
  tor_ok("export Data/event/chapter/chapter_1.dat --out rows");
  change("rows/event/chapter/chapter_1.dat/_2.pakd/entries.jsonl", "rows.reverse()");
  expect_refused("--allow invk.");
}

TEST_F(ArchiveMembers, OldFindingsFollowTheirMember) {
  const Blob twice = fixtures::Tasks{{{1}, {1}}}.bytes();
  write("in/x.pack", fixtures::pakd({one_task(2), twice}));
  ASSERT_THAT(tor("lint in --json").problems("entry"), Contains("x.pack#1"));
  tor_ok("export in --out rows");
  change(pack_rows, "rows.reverse()");
  tor_ok("build rows --out out --strict");
  EXPECT_EQ(read("out/x.pack"), fixtures::pakd({twice, one_task(2)}));
}

TEST_F(ArchiveMembers, AnEditFollowsItsMemberThroughAMerge) {
  export_zip();
  tor_ok("export in --out other");
  change(zip_rows, "rows = [rows[2], dict(rows[0], name='n', member=3), rows[1]]");
  run("rm -r rows/x.zip/0.a.raw");
  write("rows/x.zip/3.txt", "new");
  write("other/x.zip/1.b.raw/data.bin", "edited");
  tor_ok("merge rows other --base in --out out");
  EXPECT_EQ(unzipped("out/x.zip"), c + " n=new b=edited");
  write("other/x.zip/0.a.raw/data.bin", "edited");
  EXPECT_EQ(tor("merge rows other --base in --out out").code, 1);
}

TEST_F(ArchiveMembers, FoldersAndRefusalsShowTheirNames) {
  write("in/x.zip", fixtures::zip({{"../up\\CON:*?.txt ", "1"},
                                   {"story/a.task", one_task(1)},
                                   {"cafe\xCC\x81\xE2\x80\xAE\xFF", "2"},
                                   {"cafe\xCC\x81", "2"},
                                   {Blob(300, 'x') + ".txt", "3"},
                                   {"...", "4"}}));
  tor_ok("export in --out rows");
  EXPECT_EQ(sh("cd rows/x.zip && LC_ALL=C ls -d [0-9]* | cat").out,
            "0.up_CON_.txt.raw\n1.story_a.task\n2.cafe.raw\n3.caf\xC3\xA9.raw\n4." + Blob(44, 'x') +
                ".txt.raw\n5.raw\n");
  EXPECT_THAT(tor_ok("show rows/x.zip/1.story_a.task").out, HasSubstr("x.zip#1"));
  tor_ok("build rows --out out --strict");
  EXPECT_EQ(read("out/x.zip"), read("in/x.zip"));
  tor_ok("cross-check in --format task --rows rows");
  run("mv rows/x.zip/1.story_a.task rows/x.zip/1.task");
  tor_ok("cross-check in --format task --rows rows");

  write("in/x.zip", fixtures::zip({{"a", "1"}, {"maps/b.pack", "pakd\xFF\xFF\xFF\xFF"}}));
  EXPECT_THAT(tor("round-trip in").out, HasSubstr("(in \"maps/b.pack\")"));
  export_zip("zip -0 in/x.zip a b");
  edit("in/x.zip", "b----", "B----");
  EXPECT_THAT(tor("round-trip in").out, HasSubstr("(in \"b\")"));
}

TEST_F(ArchiveMembers, APagesArchiveGainsLosesAndReordersThem) {
  write("docs/formats/pair.md", brief_page("#Root\n~ ~u8~x\n~ ~u8~y").text);
  write("docs/formats/bag.md",
        brief_page("#Root\n~ ~u8~count\n~ ~File[count]~files\n"
                   "#File\n~ ~char[1]~name\n~ ~u8~length\n~length~entry as pair~data")
            .text);
  write("in/x.bag", blob_of("03 'a' 02 0102 'b' 02 0304 'c' 02 0506"));
  tor_ok("export in --docs docs --as bag --out rows");
  tor_ok("export in --docs docs --as bag --out other");
  change("rows/x.bag/_0.bag/file.jsonl",
         "rows = [rows[2], dict(rows[0], name='n', data=7), rows[0]]");
  expect_refused("there is no member 7");
  write("rows/x.bag/7.bin", blob_of("07"));
  expect_refused("rows/x.bag/1.b.pair: rows.invalid: no row names member 1");
  run("rm -r rows/x.bag/1.b.pair");
  expect_refused("pair.truncated");
  write("rows/x.bag/7.bin", blob_of("0708"));
  tor_ok("build rows --out out");
  EXPECT_EQ(read("out/x.bag"), blob_of("03 'c' 02 0506 'n' 02 0708 'a' 02 0102"));
  EXPECT_THAT(tor("diff in rows").out, HasSubstr("removed entry (\"b\""));
  tor_ok("merge rows other --base in --out merged");
  EXPECT_EQ(read("merged/x.bag"), read("out/x.bag"));
}

TEST_F(ArchiveMembers, APageNamesThemByTheirRows) {
  write("docs/formats/bag.md",
        brief_page("#Root\n~ ~raw[4]~magic~\"BAG1\"\n~ ~u8~count\n~ ~File[count]~files\n"
                   "#File\n~ ~char[4]~name\n~ ~u8~length\n~length~entry~data")
            .text);
  write("in/x.bag", blob_of("'BAG1' 02 'one' 00 01 'A' 'two' 00 02 'BB'"));
  tor_ok("export in --docs docs --out rows");
  EXPECT_EQ(read("rows/x.bag/1.two.raw/data.bin"), "BB");
  write("in/x.bag", blob_of("'BAG1' 01 'one' 00 05 'pakd' 01"));
  EXPECT_THAT(tor("round-trip in --docs docs").out, HasSubstr("(in \"one\")"));
}

}  // namespace
}  // namespace tor::test
