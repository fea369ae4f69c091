// `tor import`, on descriptions that were written for these tests. Expected values follow from the
// bytes and from Kaitai Struct's user guide.

#include "tests/support/guards.hpp"

namespace tor::test {
namespace {

class Import : public GuardTest {
 protected:
  /// Writes `body` as the little-endian description demo.ksy, in which it starts at line 2.
  void describe(const std::string& body) const {
    write("demo.ksy", "meta: {id: demo, endian: le, encoding: UTF-8}\n" + body);
  }

  /// Imports it, and gives the tree of a file with these bytes, which must also read back.
  Json tree_of(const std::string& body, const std::string& hex) const {
    describe(body);
    tor_ok("import demo.ksy --out pages");
    write("a.bin", std::string(as_text(from_hex(hex).value())));
    EXPECT_THAT(tor_ok("round-trip a.bin" + as_demo).err, Not(HasSubstr("warning")));
    return tor_ok("show a.bin --json" + as_demo).json()["tree"];
  }

  /// The bytes of a.bin, once `from` has become `to` in a file of its rows.
  std::string edited(const std::string& file, const std::string& from,
                     const std::string& to) const {
    tor_ok("export a.bin --out rows" + as_demo);
    edit("rows/a.bin.demo/" + file, from, to);
    tor_ok("build rows --out built");
    return to_hex(as_bytes(read("built/a.bin")));
  }

  bool refuses(const std::string& hex) const {
    write("b.bin", std::string(as_text(from_hex(hex).value())));
    return tor("round-trip b.bin" + as_demo).code == 1;
  }

  const std::string as_demo = " --docs pages --as demo";
};

TEST_F(Import, KeepsIdsAndDerivesALengthThroughAValueInstance) {
  const Json tree = tree_of(R"(
seq:
  - {id: magic, contents: [DM, 1]}
  - {id: kind, type: u1, enum: kinds}
  - {id: total, type: u2be}
  - {id: name, type: str, size: len_name}
instances:
  len_name: {value: total - 2}
enums:
  kinds: {1: axe, 0x10: {id: bow}}
  unused: {1: one}
)",
                            "444d01 10 0004 6f78");
  EXPECT_EQ(tree,
            Json::parse(R"({"magic":"444d01","kind":"bow","total":4,"name":"ox","len_name":2})"));
  EXPECT_EQ(edited("demo.json", "\"ox\"", "\"oxen\""), "444d011000066f78656e");
  EXPECT_TRUE(refuses("444d02 10 0004 6f78"));
}

TEST_F(Import, AnOffsetFollowsAnEditAndASecondReaderOfTheBytesIsAView) {
  const Json tree = tree_of(R"(
seq:
  - {id: ofs_a, type: u1}
  - {id: len_a, type: u1}
  - {id: ofs_b, type: u1}
instances:
  first_letter: {pos: ofs_a, type: u1}
  a: {pos: ofs_a, type: str, size: len_a}
  b: {pos: ofs_b, type: u2}
)",
                            "03 02 05 6869 3412");
  EXPECT_EQ(tree["first_letter"].integer(), 'h');
  EXPECT_EQ(tree["b"].integer(), 0x1234);
  EXPECT_THAT(read("pages/formats/demo.md"),
              HasSubstr("| peek at ofs_a | | u8 | `first_letter` |"));
  EXPECT_EQ(edited("demo.json", "\"hi\"", "\"hey\""), "0303066865793412");
}

TEST_F(Import, AnInstanceNeedNotFitUnlessTheFileIsCutShortOrOfAnotherFormat) {
  const Json tree = tree_of(R"(
seq:
  - {id: ofs_body, type: u1}
  - {id: ofs_tail, type: u1}
instances:
  pairs: {pos: ofs_tail, type: pair, repeat: expr, repeat-expr: tail - 9}
  as_pair: {pos: ofs_body, type: pair}
  tail: {pos: ofs_tail, type: u1}
  mark: {pos: 2, contents: M}
types:
  pair:
    seq: [{id: tag, contents: P}, {id: value, type: u1}]
)",
                            "03 05 4d 5107 09");
  EXPECT_EQ(tree["tail"].integer(), 9);
  EXPECT_THAT(tor_ok("round-trip a.bin" + as_demo).out,
              HasSubstr("the optional as_pair does not fit"));
  EXPECT_TRUE(refuses("03 05 4d 5007"));
  EXPECT_TRUE(refuses("03 05 4d 5007 0a"));
  EXPECT_TRUE(refuses("03 05 4e 5007 09"));
}

TEST_F(Import, AnEditAfterWhichAViewNoLongerFitsIsNotBuilt) {
  tree_of(R"(
seq:
  - {id: head, type: head}
  - {id: name, type: strz}
  - {id: rest, size-eos: true}
types:
  head:
    seq: [{id: ofs_mark, type: u1}]
    instances: {mark: {pos: ofs_mark, type: mark}}
  mark:
    seq: [{id: tag, contents: M}]
)",
          "03 6100 4d");
  EXPECT_EQ(edited("demo.json", "\"a\"", "\"b\""), "0362004d");
  edit("rows/a.bin.demo/demo.json", "\"b\"", "\"bb\"");
  const auto built = tor("build rows --out again");
  EXPECT_EQ(built.code, 1);
  EXPECT_THAT(built.out + built.err, HasSubstr("more optional fields do not fit"));
}

TEST_F(Import, ReadsSwitchesSubstreamsParametersAndRepeats) {
  const Json tree = tree_of(R"(
seq:
  - {id: width, type: u1}
  - {id: chunks, type: chunk, repeat: until, repeat-until: _.tag == "Z" or _io.eof}
types:
  chunk:
    seq:
      - {id: tag, type: str, size: 1}
      - {id: len, type: u1}
      - id: body
        size: len
        type: {switch-on: tag, cases: {'"R"': row(_root.width), '"F"': flags}}
  row:
    params: [{id: count, type: u1}]
    seq: [{id: cells, type: s1, repeat: expr, repeat-expr: count}]
    instances:
      last: {pos: _io.size - 1, type: u1}
  flags:
    seq: [{id: high, type: b3}, {id: low, type: b5}]
    instances:
      whole: {value: _parent.len == _io.size}
)",
                            "02 52 02 01ff 46 02 a3ee 58 01 77");
  const auto body = [&](std::size_t at) { return Json(tree["chunks"].array()[at]["body"]); };
  EXPECT_EQ(body(0)["count"].integer(), 2);
  EXPECT_EQ(body(0)["cells"], Json::parse("[1,-1]"));
  EXPECT_EQ(body(0)["last"].integer(), 255);
  EXPECT_EQ(body(1), Json::parse(R"({"high":5,"low":3,"whole":1})"));
  EXPECT_EQ(body(2).string(), "77");
}

TEST_F(Import, AnEarlierFieldOfTheSameNameDoesNotHideTheParents) {
  const Json tree = tree_of(R"(
seq: [{id: start, type: u1}, {id: outer, type: outer}]
types:
  outer:
    seq: [{id: inner, type: inner}, {id: start, type: u1}]
  inner:
    instances:
      found: {pos: _parent.start, type: u1}
)",
                            "02 03 0a 0b");
  EXPECT_EQ(tree["outer"]["inner"]["found"].integer(), 11);
}

TEST_F(Import, ExpressionsKeepKaitaisMeaning) {
  const Json tree = tree_of(R"(
seq:
  - {id: n, type: s1}
  - {id: index, type: u1}
  - {id: sizes, type: u1, repeat: expr, repeat-expr: 2}
  - {id: words, type: str, size: 'sizes[_index]', repeat: expr, repeat-expr: 2}
instances:
  quotient: {value: n / 4}
  remainder: {value: n % 4}
  masked: {value: index & 0b0110 == 6}
  chosen: {value: 'n < 0 ? sizes.last : sizes.first'}
  starts: {value: 'words[1].substring(0, 1) == "|"'}
  fixed: {value: sizeof<u4> + n._sizeof}
  label: {value: 'f"{words[0]}={n}!"'}
)",
                            "f9 07 01 02 61 7c62");
  EXPECT_EQ(tree, Json::parse(R"({"n":-7,"index":7,"sizes":[1,2],"words":["a","|b"],"quotient":-2,
                                  "remainder":1,"masked":1,"chosen":2,"starts":1,"fixed":5,"label":"a=-7!"})"));
}

TEST_F(Import, ReadsTextMarksAndTransforms) {
  const Json tree = tree_of(R"(
seq:
  - {id: padded, type: str, size: 3, pad-right: 0x20}
  - {id: exact, type: str, size: 2}
  - {id: wide, type: strz, encoding: UTF-16BE}
  - {id: line, terminator: 10, include: true}
  - {id: hidden, size: 2, process: xor(0xFF), type: pair}
  - {id: turned, size: 1, process: ror(1)}
  - {id: ended, terminator: 0, type: pair}
  - {id: three, size: 3}
instances:
  largest: {value: three.max}
types:
  pair:
    seq: [{id: a, type: u1}, {id: b, type: u1}]
)",
                            "612020 6200 00e90000 410a fefd 03 050600 010902");
  EXPECT_EQ(tree["padded"].string(), "a");
  EXPECT_EQ(tree["largest"].integer(), 9);
  EXPECT_EQ(tree["exact"].string(), std::string("b\0", 2));
  EXPECT_EQ(tree["wide"].string(), "é");
  EXPECT_EQ(tree["line"].string(), "410a");
  EXPECT_EQ(tree["hidden"], Json::parse(R"({"a":1,"b":2})"));
  EXPECT_EQ(tree["turned"].string(), "81");
  EXPECT_EQ(tree["ended"], Json::parse(R"({"a":5,"b":6})"));
}

TEST_F(Import, AValueThatChoosesARecordIsAViewOfIt) {
  const std::string body = R"(
seq:
  - {id: width, type: u1}
  - {id: plain, type: wrapper, if: width == 1}
  - {id: masked, size: 2, process: xor(0xFF), type: wrapper, if: width == 2}
instances:
  either: {value: 'width == 1 ? plain : masked'}
types:
  wrapper:
    seq: [{id: inner, type: inner, parent: _parent}]
  inner:
    seq: [{id: bytes, size: _parent.width}]
)";
  EXPECT_EQ(tree_of(body, "01 07")["either"]["inner"]["bytes"].string(), "07");
  EXPECT_EQ(tree_of(body, "02 07 08")["either"]["inner"]["bytes"].string(), "f8f7");
  EXPECT_TRUE(tree_of(body, "03")["either"].is_null());
}

TEST_F(Import, ValidAndAChosenByteOrderRefuseWhatKaitaiRefuses) {
  const Json tree = tree_of(R"(
seq:
  - {id: order, type: u1, enum: orders}
  - {id: small, type: u1, valid: {min: 1, max: 5}}
  - {id: even, type: u1, valid: {expr: _ % 2 == 0}}
  - {id: body, type: body}
types:
  body:
    meta:
      endian: {switch-on: _parent.order, cases: {orders::intel: le, orders::motorola: be}}
    seq: [{id: word, type: u2}]
enums:
  orders: {0: intel, 1: motorola}
)",
                            "01 05 02 1234");
  EXPECT_EQ(tree["body"]["word"].integer(), 0x1234);
  EXPECT_FALSE(refuses("00 01 00 1234"));
  for (const char* hex : {"02 05 02 1234", "01 06 02 1234", "01 05 03 1234"})
    EXPECT_TRUE(refuses(hex)) << hex;
}

TEST_F(Import, WritesAPageForEachImportAndMakesVarintsNative) {
  write("lib/common/vlq_base128_le.ksy",
        "meta: {id: vlq_base128_le}\nseq: [{id: groups, size: 1}]\ninstances: {value: {value: 0}}");
  write("src/part.ksy",
        "meta: {id: part, endian: be}\nseq: [{id: magic, contents: PART}, {id: word, type: u2}]");
  write("src/zip.ksy", R"(
meta: {id: zip, imports: [part, /common/vlq_base128_le]}
seq:
  - {id: part, type: part}
  - {id: len, type: vlq_base128_le}
  - {id: text, type: str, encoding: ASCII, size: len.value}
)");
  EXPECT_THAT(tor("import src/zip.ksy --out pages").err,
              HasSubstr("src/zip.ksy:2: cannot find common/vlq_base128_le.ksy"));
  const Json result =
      tor_ok("import src/zip.ksy --out pages --imports src --imports lib --json").json();
  EXPECT_EQ(result["format"].string(), "zip_ksy");
  EXPECT_EQ(result["pages"],
            Json::parse(R"(["pages/formats/zip_ksy.md","pages/formats/part.md"])"));
  write("a.bin", "PART\x01\x02\x01x");
  tor_ok("export a.bin --out rows --docs pages --as zip_ksy");
  EXPECT_THAT(read("rows/a.bin.zip_ksy/zip.json"), HasSubstr("258"));
  edit("rows/a.bin.zip_ksy/zip.json", "\"x\"", '"' + std::string(300, 'x') + '"');
  tor_ok("build rows --out built");
  EXPECT_EQ(read("built/a.bin"), "PART\x01\x02\xAC\x02" + std::string(300, 'x'));
}

TEST_F(Import, CreditsAndDocsStayProse) {
  write("demo.ksy", R"(
meta: {id: demo, title: A <b>demo</b>, license: CC0-1.0, endian: le, xref: {rfc: 1}}
doc-ref: https://example.org/spec
doc: |
  Byte order: big

  | Type | Name |
  |---|---|
  | u8 | x |
seq:
  - {id: word, type: u2, doc: "One | two,\n`a|b`"}
)");
  tor_ok("import demo.ksy --out pages");
  const std::string page = read("pages/formats/demo.md");
  for (const char* part : {R"(# demo: A \<b\>demo\</b\>)", "CC0-1.0", "https://example.org/spec",
                           "rfc: 1", R"(| One \| two, `a\|b` | likely | demo.ksy |)"}) {
    EXPECT_THAT(page, HasSubstr(part));
  }
  write("a.bin", "\x01\x02");
  EXPECT_EQ(tor_ok("show a.bin --json --strict" + as_demo).json()["tree"]["word"].integer(), 0x201);
}

TEST_F(Import, ListsWhatItLeavesOutOrCarries) {
  describe(R"(seq:
  - {id: n, type: u1}
  - {id: secret, size: 2, process: my_cipher(n), type: inner}
instances:
  half: {value: n * 0.5}
types:
  inner: {seq: [{id: x, type: u2}]}
)");
  const Json lost = tor_ok("import demo.ksy --out pages --json").json()["left_out"];
  ASSERT_EQ(lost.array().size(), 3U);
  EXPECT_EQ(lost.array()[2]["name"].string(), "inner");
  EXPECT_EQ(lost.array()[0]["name"].string(), "demo.secret");
  EXPECT_EQ(lost.array()[1]["line"].integer(), 6);
  EXPECT_THAT(read("pages/formats/demo.md"),
              AllOf(HasSubstr("| raw[2] | `secret` |"), HasSubstr("my_cipher is not built in"),
                    HasSubstr("`demo.half`, at line 6, is left out")));
}

TEST_F(Import, AnythingElseIsAnErrorByLineAndWritesNothing) {
  std::string doubling = "seq: [{id: a, size: v0}]\ninstances: {";
  std::string aliases = "-a0: &a0 [x, x]\n";
  for (int at = 0; at < 40; ++at) {
    doubling += fmt::format("v{0}: {{value: '[v{1}, v{1}]'}}, ", at, at + 1);
    aliases += fmt::format("-a{0}: &a{0} [*a{1}, *a{1}]\n", at + 1, at);
  }
  const std::vector<std::pair<std::string, std::string>> faults{
      {"seq: [{id: a, size: b}]\ninstances:\n  b: {value: (1.5 * 2).to_i}",
       ":4: a page's expressions cannot hold a fraction"},
      {"seq:\n  - {id: a, type: u3}", ":3: there is no type \"u3\""},
      {"seq:\n  - {id: a, sise: 1}", ":3: unknown key \"sise\"; did you mean \"size\"?"},
      {"seq:\n  - {id: a, size: b}", ":3: demo has no field \"b\""},
      {"seq:\n  - {id: a, size: 1 +}", ":3: expected a name or a value"},
      {"seq:\n  - {id: a, type: strz, encoding: EBCDIC}", ":3: a page cannot say this"},
      {"seq: [{id: a, size: b}]\ninstances: {b: {value: b}}", ":3: \"b\" depends on itself"},
      {"seq:\n- {id: a, type: b3}\n- {id: b, type: b5, if: not _io.eof}", ":4: a page cannot ask"},
      {"seq: []\nseq: []", ":3: the key \"seq\" is repeated"},
      {"seq: [\n}", ":3: not YAML"},
      {"seq: " + std::string(5000, '['), ":2: lists and maps lie more than 100 deep"},
      {"seq: [{id: a, size: '" + std::string(5000, '(') + "'}]", ":2: the expression lies more"},
      {doubling + "v40: {value: 1000}}", ":3: the expression is too involved"},
      {aliases, "more than 64 MiB"}};
  for (const auto& [body, message] : faults) {
    describe(body);
    const Ran ran = tor("import demo.ksy --out pages");
    EXPECT_EQ(ran.code, 2) << message;
    EXPECT_THAT(ran.err, AllOf(HasSubstr("demo.ksy:"), HasSubstr(message)));
    EXPECT_FALSE(has("pages"));
  }
}

TEST_F(Import, ReplacesItsOwnPageButNoEditedOne) {
  describe("seq: [{id: a, type: u1}]");
  tor_ok("import demo.ksy --out pages");
  describe("seq: [{id: b, type: u1}]");
  tor_ok("import demo.ksy --out pages");
  edit("pages/formats/demo.md", "`b`", "`mine`");
  expect_stopped("import demo.ksy --out pages", "output.foreign_file");
  tor_ok("import demo.ksy --out pages --force");
  EXPECT_THAT(read("pages/formats/demo.md"), HasSubstr("`b`"));
}

}  // namespace
}  // namespace tor::test
