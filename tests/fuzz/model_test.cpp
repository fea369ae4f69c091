// The engine against the model, on composed pages. --gtest_shuffle gives other pages each time.
#include "tests/fuzz/model.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/core/probe.hpp"
#include "harness/store/build_file.hpp"
#include "tests/formats/counts.hpp"
#include "tests/fuzz/generated_page.hpp"
#include "tests/fuzz/stored.hpp"
#include "tests/fuzz/targets.hpp"

namespace tor::test {
namespace {

namespace model = fuzz::model;

/// A page, a file that the model wrote for it, and what the engine reads there.
struct ModelSample {
  model::Page page;
  const Registry& registry;
  model::Row values;
  model::Written file;
  Tree tree;
};

/// The lines of an export, beside the model's rows.
class ModelExport {
 public:
  explicit ModelExport(const Node& node) : node_(node), stored_(node) {}

  /// Expects just the model's values, and tells the model what the engine was free to choose.
  void compare(model::Row& root) const {
    compare(root, "root", Json::parse(as_text(stored_.parts.at("root.json"))), 0);
  }

  CheckedBuild build(const model::Row& root, const Registry& with) {
    for (auto& [path, part] : stored_.parts) {
      if (path.starts_with('r') && path.find(".json") != path.npos) part = {};
    }
    add_line(root, "root", "", {});
    return build_file(stored_.import(with, "made.bin"), {}, false);
  }

 private:
  void compare(model::Row& row, const std::string& table, const Json& line, std::size_t at) const {
    row.line = line;
    std::map<std::string, Json> cells;
    for (const auto& [key, value] : line.object()) {
      if (!key.starts_with('f') || value.is_null()) continue;
      if (key.ends_with("_found_at")) {
        row.pieces[key.substr(0, key.find('_'))].chosen = value.integer();
      } else {
        cells[key] = value;
      }
    }
    const auto text = [](const auto& all) { return Json(Json::Object(all.begin(), all.end())); };
    ASSERT_EQ(text(cells).dump(), text(row.cells).dump()) << "in " << table;
    for (auto& [field, streams] : row.streams) {
      for (const auto& [name, kept] : node_.content.kept) {
        if (name.kind == KeptKind::stream && name.index == at &&
            name.name.find(field) != Blob::npos)
          streams.emplace_back(as_text(kept.bytes));
      }
    }
    for (const auto& [path, part] : stored_.parts) {
      if (!path.starts_with('r') || !path.ends_with(".jsonl")) continue;
      const std::string inner = path.substr(0, path.find('.'));
      const auto list = row.lists.find(inner);
      const std::size_t wanted = list == row.lists.end() ? 0 : list->second.rows.size();
      std::size_t found = 0;
      std::size_t place = 0;
      for (std::string_view rest = as_text(part); !rest.empty(); ++place) {
        const Json child = Json::parse(take_line(rest));
        if (child.find(table) == nullptr) break;
        if (child[table] == line["row"] && ++found <= wanted)
          compare(list->second.rows[found - 1], inner, child, place);
      }
      ASSERT_EQ(found, wanted) << "rows of " << inner;
    }
  }

  /// As a user would: an old line keeps its key, its notes and where its pieces were found.
  void add_line(const model::Row& row, const std::string& table, const std::string& parent,
                const Json& parent_key) {
    const Schema& schema = node_.content.find("made_" + table)->schema();
    Json line = row.line.is_null() ? Json(Json::Object()) : row.line;
    for (const Column& column : schema.columns) {
      if (column.role == Role::data) line.set(column.name, {});
      if (column.name == "row" && row.line.is_null()) line.set("row", ++last_key_);
    }
    if (!parent.empty()) line.set(parent, parent_key);
    for (const auto& [name, value] : row.cells) line.set(name, value);
    stored_.parts[table + (parent.empty() ? ".json" : ".jsonl")].append(
        as_bytes(line.dump() + '\n'));
    for (const auto& [inner, list] : row.lists) {
      for (const model::Row& child : list.rows) add_line(child, inner, table, line["row"]);
    }
  }

  const Node& node_;
  fuzz::Stored stored_;
  int last_key_ = 1000;
};

/// Returns the kind of edit, or nothing if the row that it chose allows none of that kind.
std::string edit_model_rows(model::Row& root, fixtures::Random& random) {
  std::vector<model::Row*> rows;
  std::vector<model::List*> lists;
  root.for_each([&](model::Row& row) {
    if (!row.cells.empty()) rows.push_back(&row);
    for (auto& [table, list] : row.lists) lists.push_back(&list);
  });
  const auto any_of = [&](auto& all, std::size_t more = 0) {
    return std::next(all.begin(), static_cast<std::ptrdiff_t>(random.below(all.size() + more)));
  };
  const std::uint64_t kind = random.below(5);
  if (kind < 2 && !rows.empty()) {
    auto& cells = (*any_of(rows))->cells;
    const auto cell = any_of(cells);
    const bool is_text = cell->second.is_string();
    cells.erase(cell);
    return is_text ? "change a text" : "change a number";
  }
  if (lists.empty()) return "";
  auto& [least, most, items] = **any_of(lists);
  if (kind == 2 && items.size() < most) {
    items.emplace(any_of(items, 1));
    return "add a row";
  }
  if (kind == 3 && items.size() > least) {
    items.erase(any_of(items));
    return "remove a row";
  }
  if (kind != 4 || items.size() < 2) return "";
  std::rotate(items.begin(), items.begin() + 1, items.end());
  return "move a row";
}

/// One test for all the properties, as most of the time goes to loading each page.
class ComposedPages : public ::testing::Test {
 protected:
  void check_page(std::uint64_t seed) {
    fixtures::Random random(seed);
    const model::Page page = model::compose_page(random);
    model::Row values;
    const model::Written file = model::write(page, values, random, true);
    if (!file.fault.empty()) return;
    SCOPED_TRACE(fmt::format("seed {}\n{}\n{}", seed, page.text, to_hex(as_bytes(file.bytes))));
    const Registry* with = fuzz::registry_with(page.text);
    ASSERT_NE(with, nullptr) << page_error({{"made", "made.md", page.text}});
    ModelSample sample{page, *with, values, file,
                       decode_blob(file.bytes, {.ranges = true}, "made.bin", *with)};
    ASSERT_NO_FATAL_FAILURE(check_reading(sample));
    for (int round = 0; round < 6; ++round) ASSERT_NO_FATAL_FAILURE(check_edits(sample, random));
    for (int round = 0; round < 6; ++round) ASSERT_NO_FATAL_FAILURE(check_damage(sample, random));
    check_probes(sample);
  }

  void check_reading(ModelSample& sample) {
    const Refusal refusal = first_refusal(sample.tree);
    ASSERT_EQ(refusal.rule, "") << refusal.field << ": " << refusal.message;
    ModelExport(sample.tree.root).compare(sample.values);
    check_rebuild(sample.tree, sample.file.bytes);
    for (const std::string& line : sample.file.lines) lines_ += line + '\n';
  }

  static void check_rebuild(const Tree& tree, const Blob& bytes) {
    ASSERT_EQ(to_hex(as_bytes(encode_blob(tree))), to_hex(as_bytes(bytes)));
    const Node& node = tree.root;
    const Tally written = expect_every_byte_declared(node).tally;
    EXPECT_EQ(written.typed, node.tally.typed);
    EXPECT_EQ(written.total(), node.tally.total());
  }

  void check_edits(const ModelSample& sample, fixtures::Random& random) {
    model::Row edited = sample.values;
    std::vector<std::string> edits(random.between(1, 4));
    for (std::string& edit : edits) edit = edit_model_rows(edited, random);
    SCOPED_TRACE(::testing::PrintToString(edits));
    edited.for_each([](model::Row& row) {
      for (auto& [name, piece] : row.pieces) piece.chosen.reset();
    });
    // This makes up the new values, and shows whether a file can hold them.
    const std::string fault = model::write(sample.page, edited, random, false).fault;
    const CheckedBuild built = ModelExport(sample.tree.root).build(edited, sample.registry);
    if (!built.bytes) {
      ASSERT_NE(fault, "") << built.problems.front().field << ": "
                           << built.problems.front().message;
      ++done_["refuse what does not fit"];
      return;
    }
    ModelExport(built.decoded->root).compare(edited);
    const model::Written wanted = model::write(sample.page, edited, random, false);
    ASSERT_EQ(to_hex(*built.bytes), to_hex(as_bytes(wanted.bytes)));
    ASSERT_EQ(wanted.fault, "");
    for (const std::string& edit : edits) done_[edit] += wanted.bytes != sample.file.bytes ? 1 : 0;
  }

  void check_damage(const ModelSample& sample, fixtures::Random& random) {
    Blob bytes = sample.file.bytes;
    const std::size_t at = random.between(4, bytes.size() - 1);
    const std::uint64_t kind = random.below(8);
    if (kind == 0) bytes.replace(at, bytes.npos, random.bytes(random.below(60)));
    if (kind == 1) bytes.erase(at, 1);
    if (kind > 1) bytes[at] = static_cast<char>(kind % 2 * bytes[at] + random.between(0, 4) - 2);
    SCOPED_TRACE(to_hex(as_bytes(bytes)));
    const Tree tree = decode_blob(bytes, {}, "made.bin", sample.registry);
    ++done_[tree.root.holds_refusal() ? "refuse damage" : "accept damage"];
    if (!tree.root.holds_refusal()) check_rebuild(tree, bytes);
    ASSERT_NO_THROW(fuzz::run("layouts", sample.page.text + '\0' + bytes));
  }

  void check_probes(const ModelSample& sample) {
    for (const Rule rule : sample.tree.root.format->compiled_info().rules) {
      const std::string cell = fmt::format("| {} |", rule.substr(rule.find('.') + 1));
      const auto line = std::ranges::find_if(
          sample.file.lines, [&](const std::string& one) { return one.find(cell) != one.npos; });
      const ProbeResult probe = run_probe(sample.registry, "made.bin", sample.tree.root, rule, {});
      // A field that this file lacks cannot be damaged.
      if (!probe.tried && line == sample.file.lines.end() && rule != "made.truncated") continue;
      ++done_[probe.tried ? "find a probe" : "find no probe"];
      // The rule of a size or a count may be one that nothing in this file can break.
      const bool can_break =
          probe.tried || line == sample.file.lines.end() ||
          std::ranges::any_of(std::array{"leb |", "vlq |", "[8] |", "sum8(", "crc"},
                              [&](const char* word) { return line->find(word) != Blob::npos; });
      if (can_break) {
        ASSERT_EQ(probe.refused_by, rule);
      }
    }
  }

  std::string lines_;  ///< Of the pages, as far as their files used them.
  std::map<std::string, int> done_;
};

TEST_F(ComposedPages, AreReadAndWrittenAsTheModelDoes) {
  constexpr std::uint64_t pages = 200;
  const std::uint64_t first =
      GTEST_FLAG_GET(shuffle) ? pages * ::testing::UnitTest::GetInstance()->random_seed() : 0;
  for (std::uint64_t seed = first; seed < first + pages; ++seed) {
    check_page(seed);
    if (HasFailure()) return;
  }
  // Otherwise the properties would hold of nothing.
  for (const char* feature : {"| substream r",
                              "| substream |",
                              " in f",
                              " in entry",
                              "via zlib |",
                              "via zlib[",
                              "via xor(",
                              "via rotate(",
                              "aligned 4",
                              "to next",
                              "a later field",
                              "| peek",
                              "| slack",
                              "pad 4 |",
                              "pad 4 with",
                              "[index].",
                              "| let",
                              "Takes: ",
                              "sum(",
                              "max(",
                              "min(",
                              " ? ",
                              " ^ ~",
                              "| check ",
                              "0..127",
                              "sum8(",
                              "xor8(",
                              "crc32(",
                              "crc(16",
                              "plain(",
                              "| b3 ",
                              "Bit order: little",
                              "uleb",
                              "sleb",
                              "vlq",
                              "decimal[",
                              "octal[",
                              "hex[",
                              "u40",
                              "i48",
                              "Byte order: big\n",
                              "Byte order: big if",
                              "in latin1",
                              "in shift_jis",
                              "in utf16le",
                              "in Glyphs",
                              "char[12]",
                              " - here]",
                              "rest - 2",
                              "at end - 2",
                              "[index] |",
                              "size(",
                              "offset(",
                              "| end |",
                              " by ",
                              " if (",
                              "until FF",
                              "until f"}) {
    EXPECT_NE(lines_.find(feature), lines_.npos) << "no file had " << feature;
  }
  for (const char* what :
       {"change a text", "change a number", "add a row", "remove a row", "move a row",
        "refuse what does not fit", "refuse damage", "accept damage"})
    EXPECT_GT(done_[what], 1) << what;
  EXPECT_GT(done_["find a probe"], 15 * done_["find no probe"]);
}

}  // namespace
}  // namespace tor::test
