// A page's settings, alphabets and computed fields, in what exports and goldens store.

#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class StoredSettings : public ProgramTest {
 protected:
  StoredSettings() {
    write(page, R"(# menu

Encoding: latin1

Byte order: big

## Menu

| Type | Name | Value |
|---|---|---|
| raw[4] | magic | "MENU" |
| cstr in Glyphs | title | |
| Dish[] | dishes | |

## Dish

Byte order: little

| Type | Name | Value |
|---|---|---|
| char[4] | name | |
| f16 | price | |
| u16 | stock | |
| let | twice | stock * 2 |

## Glyphs

| Bytes | Text |
|---|---|
| 01 | a |
| 02 | b |
)");
    write("in/a.menu", file);
  }

  const std::string page = "pages/formats/menu.md";
  const Blob file = blob_of("'MENU' 0102 00 'th' E9 00 662E 0100 'a' 00 'zz' 003C 0200");
};

TEST_F(StoredSettings, AnExportBuildsWithoutItsPage) {
  tor_ok("export in --docs pages --out rows");
  EXPECT_THAT(read("rows/a.menu/dish.jsonl"), HasSubstr(R"("name":"thé","price":0.1,"stock":1})"));
  fs::remove_all(dir / "pages");
  tor_ok("build rows --out built --strict");
  EXPECT_EQ(read("built/a.menu"), file);
  EXPECT_EQ(tor_ok("query 'select name, twice from menu_dish' rows --csv").out,
            "name,twice\nthé,2\na,4\n");

  // The bytes after the second name's NUL follow its line.
  sh("cd rows/a.menu && tail -n 1 dish.jsonl >last && mv last dish.jsonl");
  tor_ok("build rows --out built");
  EXPECT_EQ(read("built/a.menu"), blob_of("'MENU' 0102 00 'a' 00 'zz' 003C 0200"));
}

TEST_F(StoredSettings, TheGateSeesAChangeThatLeavesEveryCellAsItWas) {
  tor_ok("accept in --docs pages --golden g");
  const std::string accepted = read(page);
  const auto verdicts_after = [&](const std::string& from, const std::string& to) {
    write(page, accepted);
    edit(page, from, to);
    return tor("gate in --docs pages --golden g --json").problems("verdict");
  };
  EXPECT_THAT(verdicts_after("latin1", "cp437"), Contains("rows_changed"));
  EXPECT_THAT(verdicts_after("| 01 | a |", "| 01 | A |"), Contains("rows_changed"));
  EXPECT_THAT(verdicts_after("| let |", "| let | more | stock + 1 |\n| let |"), IsEmpty());
}

}  // namespace
}  // namespace tor::test
