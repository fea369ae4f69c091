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
TEST(FlatLists, AreReadAsTheWalkReadsThemWhateverTheDamage) {
  const Blob sound = blob_of(three_lists + long_enough);
  std::vector<Blob> cases;
  for (std::size_t at = 0; at < sound.size(); ++at) {
    cases.push_back(sound.substr(0, at));
    for (const char byte : {'\x01', '\x02', '\x03', '\xEE', '\xFF'})
      cases.push_back(Blob(sound).replace(at, 1, 1, byte));
  }
  for (const Blob& bytes : cases) {
    const std::string hex = to_hex(as_bytes(bytes));
    const Tree flat = lists_format().read(hex);
    EXPECT_EQ(all_that_was_read(flat),
              all_that_was_read(lists_format().read(hex, {.ranges = true})))
        << hex;
    if (flat.root.refusals.empty()) {
      EXPECT_EQ(encode_blob(flat), bytes);
    }
  }
}

TEST(FlatLists, LeaveEveryWrongRowToTheWalk) {
  const auto edited = [](const char* file, const char* from, const char* to) {
    return lists_format().edited(three_lists, file, from, to);
  };
  EXPECT_THAT(edited("list.jsonl", "\"id\":8", "\"id\":238"), HasSubstr("ends the array"));
  EXPECT_THAT(edited("step.jsonl", "\"op\":2", "\"op\":3"), HasSubstr("has no case for"));
  EXPECT_THAT(edited("step.jsonl", "\"op\":2", "\"op\":1"), HasSubstr("found them in two.jsonl"));
}

}  // namespace
}  // namespace tor::test
