#include "codec/layout/run/flat_items.hpp"

#include <fmt/format.h>

#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

const BriefFormat& lists_format() {
  static const BriefFormat format(R"(#Root
    0~~List[] until EE~lists
    next~rest~raw[]~more
    #List
    0~1~u8~id
    1~~Step[] until FF FF~steps
    #Step
    0~1~u8~op
    1~~Operands by op~operands
    ?Operands
    1~One
    2~Two
    #One
    0~1~u8~a
    #Two
    0~2~i16~b
    2~1~u8~c)");
  return format;
}

const std::string three_lists = "07 01 0A 02 FE FF 0B FF FF  08 FF FF  09 01 0C FF FF  EE";
const std::string long_enough = std::string(48, '0');

std::string all_that_was_read(const Tree& tree) {
  const Refusal refusal = first_refusal(tree);
  std::string text = refusal.rule + std::to_string(refusal.offset) + refusal.message;
  for (const Table& table : tree.root.content.tables) text += rows_text(table) + '\n';
  return text + (refusal.rule.empty() ? std::to_string(tree.root.tally.typed) + ' ' +
                                            std::to_string(tree.root.tally.derived)
                                      : "");
}

TEST(FlatLists, GiveEachItemItsOwnRows) {
  EXPECT_THAT(lists_format().rows(three_lists + long_enough),
              testing::AllOf(HasSubstr("{row:0,root:0,id:7}"), HasSubstr("{row:2,root:0,id:9}"),
                             HasSubstr("{row:1,list:0,op:2}"), HasSubstr("{row:2,list:2,op:1}"),
                             HasSubstr("{step:1,b:-2,c:11}"), HasSubstr("{step:2,a:12}")));
}

/// A decode that records ranges takes none of the flat loops.
Tree expect_read_as_by_the_walk(const BriefFormat& format, const Blob& bytes) {
  constexpr std::size_t digits_shown = 200;
  const std::string hex = to_hex(as_bytes(bytes));
  Tree flat = format.read(hex);
  EXPECT_TRUE(all_that_was_read(flat) == all_that_was_read(format.read(hex, {.ranges = true})))
      << hex.substr(0, digits_shown);
  EXPECT_TRUE(!flat.root.refusals.empty() || encode_blob(flat) == bytes)
      << hex.substr(0, digits_shown);
  return flat;
}

void expect_damage_read_as_by_the_walk(const BriefFormat& format, const std::string& hex) {
  const Blob sound = blob_of(hex);
  EXPECT_TRUE(expect_read_as_by_the_walk(format, sound).root.refusals.empty());
  std::vector<Blob> cases;
  for (std::size_t at = 0; at < sound.size(); ++at) {
    cases.push_back(sound.substr(0, at));
    for (const char byte : {'\x01', '\x02', '\x03', '\xEE', '\xFF'})
      cases.push_back(Blob(sound).replace(at, 1, 1, byte));
  }
  for (const Blob& bytes : cases) expect_read_as_by_the_walk(format, bytes);
}

/// The cells of each row of a table.
using FlatRows = std::vector<std::vector<Cell>>;

FlatRows flat_rows_of(const Tree& tree, std::string_view file) {
  FlatRows rows;
  for (const Table& table : tree.root.content.tables) {
    for (std::size_t row = 0; table.schema().file == file && row < table.size(); ++row)
      rows.emplace_back(table[row].cells(), table[row].cells() + table.schema().columns.size());
  }
  return rows;
}

/// Makes lists of these lengths, and with them the rows that they stand for.
void expect_lists_of(const std::vector<std::size_t>& lengths) {
  SCOPED_TRACE(fmt::format("{} lists, the first of {}", lengths.size(), lengths.front()));
  std::string hex;
  std::map<std::string, FlatRows> rows;
  for (const std::size_t length : lengths) {
    const Cell list = std::ssize(rows["list"]);
    rows["list"].push_back({list, 0, list % 200});
    hex += fmt::format("{:02x}", list % 200);
    for (std::size_t item = 0; item < length; ++item) {
      const Cell step = std::ssize(rows["step"]);
      const Cell value = step % 251;
      const bool is_one = step % 3 == 0;
      rows["step"].push_back({step, list, is_one ? 1 : 2});
      if (is_one) {
        rows["one"].push_back({step, value});
        hex += fmt::format("01{:02x}", value);
      } else {
        rows["two"].push_back({step, value - 256, 7});
        hex += fmt::format("02{:02x}ff07", value);
      }
    }
    hex += "ffff";
  }
  const Tree tree = expect_read_as_by_the_walk(lists_format(), blob_of(hex + "ee" + long_enough));
  EXPECT_TRUE(tree.root.refusals.empty());
  for (const auto& [file, expected] : rows)
    EXPECT_TRUE(flat_rows_of(tree, file) == expected) << file;
}

constexpr std::size_t one_batch = layout::flat_batch_size;
constexpr std::array around_batches{one_batch - 1, one_batch, one_batch + 1, 2 * one_batch};

TEST(FlatLists, AreReadAsTheWalkReadsThemWhateverTheDamage) {
  expect_damage_read_as_by_the_walk(lists_format(), three_lists + long_enough);
}

TEST(FlatLists, MayEndAnywhereInABatch) {
  for (const std::size_t count : around_batches) {
    expect_lists_of(std::vector<std::size_t>(count, 0));
    expect_lists_of(std::vector<std::size_t>(count, 1));
    expect_lists_of({count, 2});
    expect_lists_of({2, count - 2, 0, 3});
  }
}

TEST(FlatLists, StopAtTheirCountAndAtTheEndOfTheirSize) {
  const BriefFormat format(R"(#Root
    0~1~u8~count
    1~~List[count]~counted
    next~1~u8~size
    next~size~Other[]~sized
    next~rest~raw[]~more
    #List
    0~1~u8~id
    1~~u8[] until FF~bytes
    #Other
    0~1~u8~id
    1~~u8[] until FF FF~bytes)");
  for (const char* size : {"01", "02", "03", "04", "05", "06", "07", "08"}) {
    expect_read_as_by_the_walk(
        format,
        blob_of(fmt::format("01 07 0A FF {} 08 0B FF FF 09 FF FF FF FF", size) + long_enough));
  }
  expect_damage_read_as_by_the_walk(
      format, "02 07 0A FF 08 FF  07 08 0B FF FF 09 FF FF  01 FF FF" + long_enough);
}

TEST(FlatLists, MayHaveAnyHeadAndLongTails) {
  const BriefFormat format(R"(Byte order: big
    #Root
    0~~List[] until EE~lists
    next~rest~raw[]~more
    #List
    0~2~i16~id
    2~~Step[] until FF~steps
    #Step
    0~1~u8~flags
    1~2~u16~op
    3~~Operands by op~operands
    ?Operands
    1~Five
    2~nothing
    3~Five
    #Five
    0~1~u8~a
    1~2~i16~b
    3~1~u8~c
    4~1~u8~d
    5~1~i8~e)");
  const std::string hex =
      "0102 09 0003 0A FFFE 0B 0C FD  08 0002  07 0001 01 0203 04 05 06 FF EE" + long_enough;
  EXPECT_EQ(flat_rows_of(format.read(hex), "five"),
            (FlatRows{{0, 10, -2, 11, 12, -3}, {2, 1, 0x203, 4, 5, 6}}));
  expect_damage_read_as_by_the_walk(format, hex);
}

TEST(FlatItems, MayEndAnywhereInABatchAndHaveMoreTailsThanItems) {
  constexpr std::size_t tails = 40;
  // The last few are left to the walk.
  constexpr std::size_t first_op = layout::most_flat_cases - tails + 2;
  std::string page = R"(#Root
    0~2~u16~count
    2~~Step[count]~steps
    next~rest~raw[]~more
    #Step
    0~2~u16~op
    2~~Operands by op~operands
    ?Operands
  )";
  for (std::size_t tail = 0; tail < tails; ++tail)
    page += fmt::format("{}~T{}\n", first_op + tail, tail);
  for (std::size_t tail = 0; tail < tails; ++tail) page += fmt::format("#T{}\n0~1~u8~a\n", tail);
  const BriefFormat format(page);
  const auto word = [](std::size_t value) {
    return fmt::format("{:02x}{:02x}", value % 256, value / 256);
  };
  for (const std::size_t used : {std::size_t{3}, tails - 2, tails}) {
    for (const std::size_t count : around_batches) {
      std::string hex = word(count);
      FlatRows last_tail;
      for (std::size_t item = 0; item < count; ++item) {
        hex += word(first_op + item % used) + fmt::format("{:02x}", item % 251);
        if (item % used == used - 1)
          last_tail.push_back({static_cast<Cell>(item), static_cast<Cell>(item % 251)});
      }
      // What follows would pass for one more item.
      const Tree tree =
          expect_read_as_by_the_walk(format, blob_of(hex + word(first_op) + long_enough));
      EXPECT_EQ(flat_rows_of(tree, "step").size(), count);
      EXPECT_EQ(flat_rows_of(tree, fmt::format("t{}", used - 1)), last_tail);
    }
  }
}

TEST(FlatLists, AreWrittenWhenTheRowsOfAListLieApart) {
  EXPECT_EQ(lists_format().edited("07 010A 010B 010C FFFF  08 010D FFFF  EE", "step.jsonl",
                                  "\"row\":1,\"list\":0", "\"row\":1,\"list\":1"),
            blob_of("07 010A 010C FFFF  08 010B 010D FFFF  EE"));
}

TEST(FlatLists, LeaveEveryWrongRowToTheWalk) {
  const auto edited = [](const char* file, const char* from, const char* to) {
    return lists_format().edited(three_lists, file, from, to);
  };
  EXPECT_THAT(edited("list.jsonl", "\"id\":8", "\"id\":238"), HasSubstr("ends the array"));
  EXPECT_THAT(edited("step.jsonl", "\"op\":2", "\"op\":3"), HasSubstr("has no case for"));
  EXPECT_THAT(edited("step.jsonl", "\"op\":2", "\"op\":1"), HasSubstr("found them in two.jsonl"));
  EXPECT_THAT(
      lists_format().edited("07 010A 010B 010C FFFF EE", "one.jsonl", "\"step\":2", "\"step\":0"),
      HasSubstr("found 2"));
}

}  // namespace
}  // namespace tor::test
