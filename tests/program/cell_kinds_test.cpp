// Computed cells, encoded text, f16 and the notes of rows that have no key, in each job. The format
// is written here, so that nothing depends on how a page would declare them.

#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/core/text_encoding.hpp"
#include "harness/diff/compare_trees.hpp"
#include "harness/jobs/export/export.hpp"
#include "harness/jobs/golden/accept.hpp"
#include "harness/jobs/golden/gate.hpp"
#include "harness/jobs/query/query.hpp"
#include "harness/store/export_sources.hpp"
#include "tests/support/merging.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

/// Small letters are themselves, and `#` is `é`.
class TinyEncoding final : public TextEncoding {
 public:
  std::string_view name() const override { return "tiny"; }

  std::optional<std::string> decode(ByteSpan bytes) const override {
    std::string text;
    for (const char letter : as_text(bytes)) {
      if (letter != '#' && (letter < 'a' || letter > 'z')) return std::nullopt;
      text += letter == '#' ? "é" : std::string(1, letter);
    }
    return text;
  }

  std::string encode(std::string_view utf8) const override {
    std::string bytes(utf8);
    for (std::size_t at = 0; (at = bytes.find("é")) != bytes.npos;) bytes.replace(at, 2, "#");
    if (!decode(as_bytes(bytes))) throw Error{"tiny lacks a letter"};
    return bytes;
  }

  std::size_t find(ByteSpan bytes, std::string_view mark) const override {
    return as_text(bytes).find(mark);
  }
};

/// "TOY1", a version, then items: three letters, an f16 and a spare byte that is usually 0.
template <bool Computes>
class ToyFormat final : public Format {
 public:
  static inline const FormatInfo toy_info{.name = "toy",
                                          .rules = {"toy.magic", "toy.truncated"},
                                          .truncated = "toy.truncated",
                                          .load = load_format<ToyFormat>};

  explicit ToyFormat(const Spec& /*spec*/) : Format(toy_info) {
    Column name{.name = "name", .type = Type::text, .min = 3, .max = 3};
    name.encoding = std::make_shared<TinyEncoding>();
    Schema head{"toy_head", "head", {Column::unsigned_bits("version", 8)}};
    Schema items{"toy_item", "item", {name, {"weight", Type::f16}}};
    head.single = true;
    items.notes = {"spare"};
    if (Computes) {
      head.columns.insert(head.columns.begin(), {.name = "count", .role = Role::computed});
      items.columns.insert(items.columns.begin(), {.name = "index", .role = Role::computed});
      view_ = &add_schema(
          {.name = "toy_byte", .file = "byte", .columns = {{"value"}}, .computed = true});
    }
    head_ = &add_schema(head);
    items_ = &add_schema(items);
  }

  Match recognise(const Candidate& candidate) const override {
    return as_text(candidate.prefix).starts_with("TOY1") ? Match::by_content : Match::no;
  }

  std::size_t decode(Decoder& in) const override {
    in.expect("magic", "TOY1", "toy.magic");
    if (Computes) {
      Table& view = in.add_table(*view_);
      for (const std::uint8_t byte : in.rest()) view.add_row({byte});
    }
    const MutableRow head = in.add_table(*head_).add_row();
    head[first] = in.u8("version");
    Table& items = in.add_table(*items_);
    for (std::size_t at = 0; in.remaining() > 0; ++at) {
      const MutableRow row = items.add_row();
      if (Computes) head[0] = row[0] = static_cast<Cell>(at + 1);
      row[first] = items.store(in.bytes("name", 3));
      row[first + 1] = in.u16("weight");
      in.padding("spare", 1, 1, 0, at);
    }
    return in.offset();
  }

  void encode(Encoder& out) const override {
    if (Computes) out.table(*view_);
    out.bytes("TOY1", Use::derived);
    out.u8("version", out.table(*head_)[0][first], Use::typed);
    const Table& items = out.table(*items_);
    for (std::size_t at = 0; at < items.size(); ++at) {
      out.bytes(items.bytes(items[at][first]), Use::typed);
      out.u16("weight", items[at][first + 1], Use::typed);
      out.padding("spare", 1, 0, at);
    }
  }

 private:
  static constexpr std::size_t first = Computes ? 1 : 0;

  const Schema* head_ = nullptr;
  const Schema* items_ = nullptr;
  const Schema* view_ = nullptr;
};

template <bool Computes>
const Workspace& toy_workspace() {
  static const Workspace workspace = [] {
    std::vector<const FormatInfo*> formats = built_in_formats();
    formats.push_back(&ToyFormat<Computes>::toy_info);
    return Workspace{
        std::make_shared<Registry>(std::vector<PageText>{{"toy", "toy.md", "# toy\n"}}, formats)};
  }();
  return workspace;
}

const Blob toy_start = blob_of("'TOY1' 01");
const Blob toy_tea = blob_of("'th#' 662E 00");
const Blob toy_ale = blob_of("'ALE' 00C0 07");

class CellKinds : public ProgramTest {
 protected:
  CellKinds() {
    write("in/a.toy", toy_start + toy_tea + toy_ale);
    EXPECT_TRUE(export_rows(workspace, {dir / "in"}, {dir / "rows"}).ok());
  }

  /// The bytes that these items build, or else the first problem.
  std::string built(const std::string& items) const {
    write("rows/a.toy/item.jsonl", items);
    const ExportFolder folder(workspace, dir / "rows");
    const MadeBytes made = build_in_memory(workspace, folder, folder.files().at(0));
    return made.problems.empty() ? Blob(as_text(made.bytes)) : made.problems[0].text();
  }

  const Workspace& workspace = toy_workspace<true>();
  const std::string tea = "{\"name\":\"thé\",\"weight\":0.1}\n";
  const std::string ale =
      R"({"name":{"hex":"414c45"},"weight":-2.0,"_notes":{"spare":{"length":0,"hex":"07"}}})"
      "\n";
};

TEST_F(CellKinds, AnExportHasDecodedTextAndNothingComputed) {
  EXPECT_EQ(read("rows/a.toy/item.jsonl"), tea + ale);
  EXPECT_EQ(read("rows/a.toy/head.json"), "{\"version\":1}\n");
  EXPECT_FALSE(has("rows/a.toy/byte.jsonl"));
  const std::string views = read("rows/views.sql");
  EXPECT_THAT(views.substr(views.find("toy_")),
              ::testing::AllOf(HasSubstr("\"weight\""), Not(HasSubstr("\"index\"")),
                               Not(HasSubstr("toy_byte"))));
}

TEST_F(CellKinds, ANoteFollowsItsLine) {
  EXPECT_EQ(built(tea + ale), toy_start + toy_tea + toy_ale);
  EXPECT_EQ(built(ale + '\n' + tea + ale), toy_start + toy_ale + toy_tea + toy_ale);
  EXPECT_EQ(built(tea + tea), toy_start + toy_tea + toy_tea);
}

TEST_F(CellKinds, ABadCellIsNamedByFileAndLine) {
  const std::map<std::string, std::string> errors{
      {R"({"name":"tea","weight":1,"index":2})", "index: this field is computed"},
      {R"({"name":"t€a","weight":1})", "name: tiny lacks a letter"},
      {R"({"name":"théé","weight":1})", "name: expected exactly 3 bytes in tiny, found 4"},
      {R"({"name":"tea","weight":65520})", "weight: expected a number that fits"},
      {R"({"name":"tea","weight":"nan:0x17e00"})", "weight: expected a number that fits"}};
  for (const auto& [line, error] : errors)
    EXPECT_THAT(built(tea + line), ::testing::AllOf(HasSubstr("item.jsonl:2"), HasSubstr(error)));
  EXPECT_EQ(built(R"({"name":"ééé","weight":"nan:0xfd01"})"), toy_start + blob_of("'###' 01FD 00"));
}

TEST_F(CellKinds, SqlSeesEveryCellOfAFileOrItsExport) {
  // An export is known by this folder, and the format has no table to put in it.
  fs::create_directory(dir / "rows/_tables");
  for (const char* path : {"in", "rows"}) {
    const auto csv = [&](const std::string& text) {
      return sql::query(workspace, text, {dir / path}, sql::Style::verbatim_csv).data;
    };
    EXPECT_EQ(csv("select \"index\" i, name, weight from toy_item"),
              "i,name,weight\n1,thé,0.1\n2,hex:414c45,-2\n");
    EXPECT_EQ(csv("select count(*) n from toy_byte, toy_item where name = 'thé' and weight = 0.1"),
              "n\n13\n");
  }
}

TEST_F(CellKinds, AGoldenHoldsWhetherOrNotFieldsAreComputed) {
  ASSERT_TRUE(accept(workspace, {dir / "in"}, {dir / "with"}).ok());
  ASSERT_TRUE(accept(toy_workspace<false>(), {dir / "in"}, {dir / "without"}).ok());
  EXPECT_EQ(snapshot("with"), snapshot("without"));
  const Outcome outcome = gate(workspace, {dir / "in"}, {dir / "without"});
  EXPECT_TRUE(outcome.ok()) << outcome.problems.at(0).text();
}

TEST(ComputedCells, AreShownButNotCompared) {
  const Registry& formats = *toy_workspace<true>().registry;
  const Tree before = decode_blob(toy_start + toy_tea + toy_ale, {}, "a.toy", formats);
  const Tree after = decode_blob(toy_start + blob_of("'#t#' 003C 00"), {}, "a.toy", formats);
  EXPECT_EQ(as_text(joined(write_rows(*after.root.content.find("toy_item"), {}, RowKeys::all))),
            "{\"index\":1,\"name\":\"été\",\"weight\":1.0}\n");
  const TreeDifference difference = compare_trees(before.root, after.root);
  std::vector<std::string> changes;
  for (const Change& change : difference.changes.list()) changes.push_back(change.message);
  EXPECT_THAT(changes, ElementsAre("\"thé\" -> \"été\"", "0.1 -> 1.0", HasSubstr("removed row")));
}

using CellKindsMerge = MergeTest;

TEST_F(CellKindsMerge, ANoteFollowsItsRow) {
  formats = toy_workspace<true>().registry.get();
  const Blob plain_ale = blob_of("'ALE' 00C0 00");
  const Blob rum = blob_of("'rum' 003C 00");
  EXPECT_EQ(merged({toy_start + toy_tea + plain_ale, toy_start + toy_tea + toy_ale,
                    toy_start + rum + plain_ale}),
            toy_start + rum + toy_ale);
  const Blob version_2 = blob_of("'TOY1' 02");
  EXPECT_EQ(merged({toy_start + toy_ale, toy_start + rum + toy_ale, version_2 + toy_ale}),
            version_2 + rum + toy_ale);
}

}  // namespace
}  // namespace tor::test
