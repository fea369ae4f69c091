#include "harness/jobs/cross_check/edit.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "codec/base/text.hpp"
#include "codec/core/text_encoding.hpp"
#include "harness/support/failure.hpp"

namespace tor::cross {
namespace {

/// Has only K, Q and W, each as two bytes.
class ThreeLetters final : public TextEncoding {
 public:
  std::string_view name() const override { return "three"; }

  std::optional<std::string> decode(ByteSpan bytes) const override {
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
      if (at + 1 == bytes.size() || bytes[at] != 0xF0 || bytes[at + 1] > 2) return std::nullopt;
      text += letters[bytes[at + 1]];
    }
    return text;
  }

  std::string encode(std::string_view utf8) const override {
    std::string bytes;
    for (const char letter : utf8) {
      if (letters.find(letter) == letters.npos) throw Error{"no such letter"};
      bytes += {'\xF0', static_cast<char>(letters.find(letter))};
    }
    return bytes;
  }

  std::size_t find(ByteSpan /*bytes*/, std::string_view /*mark*/) const override { return 0; }

 private:
  static constexpr std::string_view letters = "KQW";
};

/// A table of one cell, and what each way of each edit makes of it.
class OneCell {
 public:
  explicit OneCell(Column column) : schema_{.name = "t", .columns = {std::move(column)}} {
    node_.content.tables.emplace_back(schema_).add_row();
  }

  std::multimap<std::string_view, std::string> texts(std::string_view text, std::uint64_t seed) {
    table()[0][0] = table().store(as_bytes(text));
    std::multimap<std::string_view, std::string> found;
    apply(seed, [&](std::string_view kind, const Table& edited) {
      found.emplace(kind, edited.text(edited[0][0]));
    });
    return found;
  }

  std::vector<Cell> numbers(Cell value) {
    table()[0][0] = value;
    std::vector<Cell> found;
    apply(0, [&](std::string_view, const Table& edited) { found.push_back(edited[0][0]); });
    return found;
  }

 private:
  Table& table() { return node_.content.tables.front(); }

  void apply(std::uint64_t seed, const std::function<void(std::string_view, const Table&)>& take) {
    for (const Edit& edit : cell_edits({&node_, &table()}, 0, {seed, seed})) {
      for (const Edit::Way& way : edit.ways) {
        Tree tree;
        tree.root = node_;
        way(tree.root, tree);
        take(edit.kind, tree.root.content.tables.front());
      }
    }
  }

  Schema schema_;
  Node node_;
};

TEST(CellEdits, TextKeepsToItsEncodingAndItsColumn) {
  const auto encoding = std::make_shared<ThreeLetters>();
  Column column = Column::text("c", 8);
  column.encoding = encoding;
  const std::string old = encoding->encode("KQW");
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const auto edits = OneCell(column).texts(old, seed);
    for (const char* kind : {"changed", "longer", "shorter"}) EXPECT_TRUE(edits.contains(kind));
    for (const auto& [kind, bytes] : edits) {
      EXPECT_TRUE(encoding->decode(as_bytes(bytes))) << show_bytes(as_bytes(bytes));
      EXPECT_NE(bytes, old);
      EXPECT_LE(bytes.size(), 8U);
      EXPECT_EQ(bytes.size() > old.size(), kind == "longer");
      EXPECT_EQ(bytes.size() < old.size(), kind == "shorter");
    }
  }
  EXPECT_TRUE(OneCell(column).texts("odd", 0).empty());
}

TEST(CellEdits, Utf8StaysWhole) {
  for (std::uint64_t seed = 0; seed < 9; ++seed) {
    const auto edits = OneCell(Column::text("c")).texts("é€😀", seed);
    EXPECT_GE(edits.size(), 3U);
    for (const auto& [kind, text] : edits) EXPECT_TRUE(is_utf8(text)) << kind;
  }
}

TEST(CellEdits, NumbersStayInRangeAndFloatsFinite) {
  EXPECT_THAT(OneCell(Column::unsigned_bits("c", 8)).numbers(255),
              ::testing::ElementsAre(254, 127));
  EXPECT_EQ(OneCell(Column::signed_bits("c", 64)).numbers(INT64_MIN).front(), INT64_MIN + 1);
  const auto edited = [](float value) {
    const Cell bits = OneCell({"c", Type::f32}).numbers(std::bit_cast<std::uint32_t>(value)).at(0);
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  };
  EXPECT_EQ(edited(-2), -3);
  EXPECT_EQ(edited(0), 1);
  EXPECT_EQ(edited(NAN), 1);
}

class WithComputedParts final : public Format {
 public:
  explicit WithComputedParts(const FormatInfo& about) : Format(about) {
    add_schema({.name = "t", .columns = {{"stored"}, {.name = "sum", .role = Role::computed}}});
    add_schema({.name = "view", .columns = {{"value"}}, .computed = true});
  }

  Match recognise(const Candidate& /*candidate*/) const override { return Match::no; }
  std::size_t decode(Decoder& /*in*/) const override { return 0; }
  void encode(Encoder& /*out*/) const override {}
};

TEST(EditTargets, WhatIsComputedCannotBeEdited) {
  const FormatInfo about{.name = "t"};
  const WithComputedParts format(about);
  const std::vector<EditTarget> editable = editable_in(format, "");
  using ::testing::Field;
  EXPECT_THAT(
      choose_targets(format, editable, {"all"}),
      ::testing::ElementsAre(Field(&EditTarget::name, "t"), Field(&EditTarget::name, "t.stored")));
  for (const char* name : {"t.sum", "view", "view.value"}) {
    EXPECT_THAT([&] { choose_targets(format, editable, {name}); },
                ::testing::ThrowsMessage<Failure>(::testing::HasSubstr("computed from other")));
  }
}

}  // namespace
}  // namespace tor::cross
