// What the records of a sheet can say, and the sheets that the page describes.

#include "fixtures/generator/tactics_ogre/battle_data.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "harness/corpus/page_use.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

PageText record_page(const std::string& rows, const std::string& before = "") {
  return {"xlce", "mine.md",
          "## Mine\n\n" + before +
              "| Offset | Size | Type | Name | Value | Rule |\n|-|-|-|-|-|-|\n" + rows +
              "\n\n## Kind\n\n| Number | Name |\n|-|-|\n| 1 | sword |\n"};
}

TEST(SheetRecords, TakeThePageLanguagesNumbersNamesAndOffsets) {
  const Registry mine(
      {record_page("| 0 | | u16 | big |\n| next | 2 | u16le | little |\n"
                   "| | 2 | u8[] as Kind | kind |\n| next | | i16:0..3 | low |\n"
                   "| next | | u16:4..15 | high |\n| 8 | 2 × 2 | str32 | text |",
                   "Byte order: big\n\n")});
  const auto bytes = [](const Blob& text) {
    return fixtures::sheet("xlce", 12, Blob("\1\2\1\2\1\7\x12\x3F\0\0\0\x1C", 12), text + '\0');
  };
  Tree tree = decode_blob(bytes("ab"), {}, "a", mine);
  Table& rows = tree.root.content.tables.at(0);
  EXPECT_EQ(rows_text(rows), R"({"row":0,"big":258,"little":513,"kind_0":"sword","kind_1":"7",)"
                             R"("low":-1,"high":291,"text":"ab"})"
                             "\n");
  rows[0][7] = rows.store(as_bytes("longer"));
  EXPECT_EQ(encode_blob(tree), bytes("longer"));
}

TEST(SheetRecords, WhatARowOfASheetCannotBeIsAnError) {
  for (const auto& [row, message] : std::vector<std::pair<std::string, std::string>>{
           {"| 0 | 2 | u16 | a | 7 |", "Value: expected nothing"},
           {"| 0 | 2 | u16 | a | | mine |", "Rule: expected nothing"},
           {"| 0 | | cstr | a |", "Type: expected one of fixed size"},
           {"| 0 | 2 | u16 if 1 | a |", "Type: expected one of fixed size"},
           {"| 0 | 2 | u8[n] | a |", "Type: expected a fixed count"},
           {"| 0 | 3 | u16[] | a |", "Size: u16[] cannot be 3 bytes"},
           {"| 0 | 2 | u16 as Kinds | a |", "did you mean \"Kind\""},
           {"| 0 | 2 | u61 | a |", "is neither a type nor a heading"}}) {
    EXPECT_THAT(page_error({record_page(row)}), HasSubstr("mine.md:5: ")) << row;
    EXPECT_THAT(page_error({record_page(row)}), HasSubstr(message));
  }
}

TEST(SheetRecords, OneThatAppliesToNothingSaysWhy) {
  const auto why = [](const PageText& page) {
    const Registry mine({page});
    const Blob pack = fixtures::pakd({fixtures::counting_sheet(12), fixtures::counting_sheet(5),
                                      "PGRS" + le(3, 2) + le(1, 2) + "abc"});
    PageUse use;
    use.add(decode_blob(pack, {}, "a.pack", mine).fits);
    return use.warnings(mine, "", {});
  };
  const auto placed = [](const std::string& entry) {
    return "| Sheet | Path | Entries |\n|-|-|-|\n| Mine | a.pack | " + entry + " |\n\n";
  };
  const std::string twelve = "| 0 | 12 | u32[3] | a |";
  EXPECT_THAT(why(record_page(twelve)), IsEmpty());
  EXPECT_THAT(why(page_with("xlce", "`speaker` | |", "`speaker` | Who talks. |")), IsEmpty());
  EXPECT_THAT(why(record_page("| 0 | 8 | u64 | a |", placed("#0"))),
              ElementsAre("mine.md:7: \"Mine\" applied to nothing: the record is 8 bytes, the rows "
                          "are 12 in a.pack#0"));
  EXPECT_THAT(why(record_page(twelve, placed("#4"))),
              ElementsAre(HasSubstr("as at a.pack#4; a.pack#0 has rows of its size")));
  EXPECT_THAT(why(record_page("| 0 | 12 | str32[3] | a |")),
              ElementsAre(HasSubstr("in a.pack#0, a_0 of row 0 is")));
  EXPECT_THAT(why(record_page("| 0 | n | raw[] | a |")),
              ElementsAre(HasSubstr("the Size at line 5 is \"n\"")));
  PageText other = record_page(twelve);
  other.name = "pgrs";
  EXPECT_THAT(why(other), ElementsAre(HasSubstr("the record is 12 bytes, the rows are 3")));
  other.name = "txte";
  EXPECT_THAT(why(other), ElementsAre(HasSubstr("no txte entry was met")));
}

/// The offsets are those that Gibbed notes beside his columns, or else counted from his list.
TEST(BattleSheets, HaveTheirFieldsWhereGibbedPutsThem) {
  const Tree data = decode_blob(fixtures::battle_data(), {}, "Data/battle/battle_data_release.dat");
  const Tree unit =
      decode_blob(fixtures::counting_sheet(0xC4), {}, "battle/entry/entry_unit_9.dat");
  const auto sheet = [&](std::size_t index) { return &data.root.children.at(index); };
  struct Known {
    const Node* entry;
    std::string table;
    std::vector<std::pair<std::string, Cell>> cells;
  };
  for (const auto& [entry, name, cells] : std::vector<Known>{
           {sheet(11),
            "arms_data",
            {{"bonus_atk", 0x19},
             {"element_resist_7", 0x42},
             {"price", 0x6564},
             {"name_id", 0x8786}}},
           {sheet(12), "arms_animation_data", {{"unknown_06_2", 8}}},
           {sheet(13),
            "commodity_data",
            {{"price", 0x0908}, {"charm_type", 0x2C}, {"sell_markdown_nonshop", 0x35}}},
           {sheet(19),
            "hp_damage_data",
            {{"bonus_petrified", 0x4544}, {"bonus_hp_lost_percent", 0x0302}}},
           {sheet(20),
            "hp_restore_data",
            {{"basic_mnd_unit", 0x1110}, {"weapon_element_weak", 0x0B0A}}},
           {sheet(40), "tarot_card_data", {{"stat_hp_0", 9}, {"element_felicia_2", 56}}},
           {sheet(41), "item_category_data", {{"range_down", 8}}},
           {sheet(52), "param_data", {{"value", 0x03020100}}},
           {sheet(80), "arms_level_sync_data", {{"luk", 8}}},
           {sheet(83), "buff_card_data", {{"effect_index", 0x0100}}},
           {&unit.root,
            "battle_entry_unit",
            {{"class_id", 6},
             {"arms_0_id", 0x4B4A},
             {"drop_0_quantity", 0x78},
             {"element", 0x98}}}}) {
    const Table* rows = entry->content.find("xlce_" + name);
    ASSERT_NE(rows, nullptr) << name;
    for (const auto& [column, value] : cells) {
      ASSERT_TRUE(rows->schema().find(column)) << column;
      EXPECT_EQ((*rows)[0][*rows->schema().find(column)], value) << name << ' ' << column;
    }
  }
  const Tree elsewhere = decode_blob(fixtures::battle_data(), {}, "menu/menu_data.dat");
  EXPECT_NE(elsewhere.root.children.at(11).content.find("xlce_raw"), nullptr);
}

TEST(BattleSheets, ThoseThatPeopleEditHaveTheirFieldsWhereTheSaveEditorPutsThem) {
  struct Known {
    std::string file;
    std::size_t index;
    std::size_t row_size;
    std::string table;
    std::string column;
    Cell value;
  };
  const std::string battle = "battle/battle_data_release.dat";
  for (const auto& [file, index, row_size, table, column, value] :
       std::vector<Known>{{battle, 14, 208, "class_data", "name_id", 0xB3B2},
                          {battle, 16, 180, "effect_data", "part_2_element", 0x2A + 52 + 0x13},
                          {battle, 17, 230, "stage_data", "second_entry_file", 0xDBDA},
                          {battle, 23, 84, "unit_template_data", "res_growth", 0x2D},
                          {battle, 25, 102, "skill_data", "description_id", 0x5D5C},
                          {"menu/menu_data.dat", 26, 38, "shop_data", "shop_level_13", 0x20}}) {
    std::vector<Blob> entries(index);
    entries.push_back(fixtures::counting_sheet(row_size));
    const Tree tree = decode_blob(fixtures::pakd(entries), {}, file);
    const Table* rows = tree.root.children.back().content.find("xlce_" + table);
    ASSERT_NE(rows, nullptr) << table;
    EXPECT_EQ((*rows)[0][rows->schema().find(column).value()], value) << table;
  }
}

}  // namespace
}  // namespace tor::test
