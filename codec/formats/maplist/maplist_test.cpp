#include "fixtures/generator/tactics_ogre/battle_data.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

const std::string system_file = "Data/system/system_data.dat";

TEST(MapList, IsKnownByItsPlaceAlone) {
  const Blob pack = fixtures::system_data(fixtures::map_list({{3, "bg/a.dat", "A"}}));
  const Tree tree = decode_blob(pack, {}, system_file);
  EXPECT_THAT(rows_text(*tree.root.children.at(5).content.find("maplist_map")),
              ::testing::AllOf(HasSubstr(R"("number":3,)"), HasSubstr(R"("text_1":"bg/a.dat")"),
                               HasSubstr(R"("text_2":"A")")));
  EXPECT_EQ(encode_blob(tree), pack);
  EXPECT_TRUE(decode_blob(pack, {}, "Data/menu/menu_data.dat").root.children.at(5).carried());
}

TEST(MapList, ItsLengthCountsThePadding) {
  // With its header, row and NULs, the first list has 63 bytes and the second 64.
  for (const auto& [letters, length] : {std::pair(13, 48), {14, 64}}) {
    const Blob list = fixtures::map_list({{3, Blob(letters, 'x'), ""}});
    ASSERT_EQ(list.substr(0, 4), le(length, 4));
    const Tree tree = decode_blob(fixtures::system_data(list), {}, system_file);
    EXPECT_THAT(tree.root.children.at(5).content.kept, IsEmpty());
  }
}

TEST(MapList, AnEditMovesThePoolAndTheLength) {
  const auto pack = [](const std::vector<fixtures::ListedMap>& maps) {
    return fixtures::system_data(fixtures::map_list(maps));
  };
  Tree tree = decode_blob(pack({{3, "bg/a.dat", "A"}, {4, "bg/b.dat", "B"}}), {}, system_file);
  Table& maps = *tree.root.children.at(5).content.find("maplist_map");
  maps[0][*maps.schema().find("text_2")] = maps.store(as_bytes("A longer name"));
  EXPECT_EQ(encode_blob(tree), pack({{3, "bg/a.dat", "A longer name"}, {4, "bg/b.dat", "B"}}));
  maps.drop_last_row();
  EXPECT_EQ(encode_blob(tree), pack({{3, "bg/a.dat", "A longer name"}}));
}

}  // namespace
}  // namespace tor::test
