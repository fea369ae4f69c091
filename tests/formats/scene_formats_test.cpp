// Scripts and ashg blocks, against the fixture generator's own writers.
#include "fixtures/generator/tactics_ogre/scene.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

using ::testing::HasSubstr;

const Blob four_instructions = blob_of("4F 1E 00 58 00 00 4E 00 00 2D");

std::string error_of_rebuilding(const Tree& tree) {
  std::string message;
  encode(tree.root, {.observe = [&](const Node&, const Encoded& result) {
           if (result.error) message = result.error->message;
         }});
  return message;
}

TEST(SceneScript, HasItsInstructionsAsRowsAndAnOperandCanChange) {
  Tree tree = decode_blob(fixtures::scene_script(four_instructions, 4));
  Table& code = *tree.root.content.find("script_instruction");
  EXPECT_THAT(rows_text(code), HasSubstr(R"("op":"push_number","operand":30})"));
  EXPECT_THAT(rows_text(code), HasSubstr(R"("op":"return")"));
  code[0][code.schema().find("operand").value()] = -2;
  EXPECT_EQ(encode_blob(tree), fixtures::scene_script(blob_of("4F FE FF 58 00 00 4E 00 00 2D"), 4));
}

TEST(SceneScript, RefusesAnEditThatWouldLeaveAJumpStale) {
  Tree tree = decode_blob(fixtures::scene_script(four_instructions, 4));
  Table& code = *tree.root.content.find("script_instruction");
  code[0][code.schema().find("op").value()] = 45;
  code[0][code.schema().find("operand").value()] = std::nullopt;
  EXPECT_THAT(error_of_rebuilding(tree), HasSubstr("depends on each code.start"));
}

TEST(SceneScript, RefusesAnEditThatNeedsMoreRoom) {
  Tree tree = decode_blob(fixtures::scene_script(four_instructions, 4));
  Table& header = *tree.root.content.find("script_entry");
  header[0][header.schema().find("author").value()] =
      header.store(as_bytes("SYNTHETIC, and longer"));
  EXPECT_THAT(error_of_rebuilding(tree), HasSubstr("it must lie at"));
}

TEST(Ashg, AnEditedBlockKeepsItsWindowAndReadsBack) {
  Tree tree = decode_blob(fixtures::ashg(2, "\nSYNTHETIC \x80\x69", "SYNTHETIC SYNTHETIC"));
  ASSERT_EQ(tree.root.children.size(), 1U);
  EXPECT_EQ(as_text(tree.root.children[0].source), "SYNTHETIC SYNTHETIC");
  tree.root.children[0].content.kept.begin()->second.bytes = as_bytes("abcabcabcx");
  EXPECT_EQ(encode_blob(tree), fixtures::ashg(2, blob_of("03 'abc' 80 32 01 'x'"), "abcabcabcx"));
}

TEST(SceneFormats, OneInAPackThatDoesNotFitIsCarriedAndNamed) {
  // Their plain size is past the limit, and past what their data gives.
  const auto boasting = [](Blob block) { return block.replace(8, 4, le(0xF0000000, 4)); };
  const Blob pack = fixtures::pakd(
      {boasting(fixtures::ashg(0, "text", "text")), boasting(fixtures::ashg(2, "\4text", "text")),
       fixtures::ashg(1, "SYNTHETIC", "SYNTHETIC"), fixtures::ashg(0, "wrong", "check"),
       fixtures::scene_script(four_instructions, 4000)});
  const Tree tree = decode_blob(pack);
  EXPECT_FALSE(tree.root.holds_refusal());
  ASSERT_EQ(tree.root.children.size(), 5U);
  for (const Node& child : tree.root.children) {
    EXPECT_TRUE(child.carried());
    ASSERT_EQ(child.remarks.size(), 1U);
    EXPECT_THAT(child.remarks.front().message, HasSubstr("so it is carried"));
  }
  EXPECT_EQ(encode_blob(tree), pack);
}

}  // namespace
}  // namespace tor::test
