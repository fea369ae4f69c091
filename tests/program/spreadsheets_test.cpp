// Exports as CSV. The files in spreadsheets/ are what LibreOffice Calc saved; their README says
// how.

#include <bit>
#include <cmath>
#include <random>

#include "codec/base/text.hpp"
#include "harness/store/csv_cells.hpp"
#include "tests/support/guards.hpp"

namespace tor::test {
namespace {

constexpr std::string_view memo_page = R"(## Memo

| Offset | Size | Type | Name | Value |
|---|---|---|---|---|
| 0 | 4 | raw[4] | magic | "MEMO" |
| 4 | 1 | u8 | count | |
| 5 | | Line[count] | lines | |

## Line

| Offset | Size | Type | Name | Value |
|---|---|---|---|---|
| 0 | 8 | u64 | id | |
| 8 | 8 | f64 | weight | |
| 16 | 2 | raw[2] | code | |
| 18 | 1 | u8 | spare | usually 0 |
| 19 | 1 | u8 | length | |
| 20 | | char[length] | text | |
)";

struct MemoLine {
  std::uint64_t id = 1;
  double weight = 1.5;
  std::string code = "ok";
  std::string text;
  char spare = 0;
};

std::string memo_of(const std::vector<MemoLine>& lines) {
  std::string bytes = std::string("MEMO") + static_cast<char>(lines.size());
  for (const MemoLine& line : lines) {
    for (const std::uint64_t word : {line.id, std::bit_cast<std::uint64_t>(line.weight)}) {
      for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(word >> shift);
    }
    bytes += line.code + line.spare + static_cast<char>(line.text.size()) + line.text;
  }
  return bytes;
}

/// What spreadsheets are known to change.
std::vector<MemoLine> awkward_memo_lines() {
  using namespace std::string_literals;
  // clang-format off
  const std::vector<std::string> texts{
      "plain", "=1+1", "- Yes", "007", "1-2", "", "null", "TRUE", "May 5", "'Tis", "'007", "#NAME?",
      "two\nlines", "a\r\nb", "say \"hi\", then; go", " lead", "trail ", "café 日本語", "1e5", "@x",
      "+1", "50%", "$5", "(3)", "1/2/2024", "12:30", "{\"a\":1}", "a;=1", "end\n", "\nstart",
      "a\n\nb", "１２３", "tab\there", "nul\0x"s, "\"q\"", "1,5", ".5", "http://a.b/c", "€5", "-",
      "Sat 1 Jan", "a\u2028b", "\ufeffx", "\u00a05", "1 1/2", "£3.50", "Monday, May 5, 2020",
      "\xFF\xFE"};
  // clang-format on
  const std::vector<std::uint64_t> ids{
      1, UINT64_MAX, (1ULL << 53) + 1, 1'000'000'000'000'000'000, 123'456'789'012, UINT32_MAX};
  const std::vector<double> weights{1.5, -0.0, 1.234, 0.1 + 0.2, 1e300, HUGE_VAL, 100, -0.25, 1e-4};
  const std::vector<std::string> codes{"\x00\x12"s, "\x1E\x10", "\xDE\xC1"};
  std::vector<MemoLine> lines;
  lines.reserve(texts.size());
  for (std::size_t at = 0; at < texts.size(); ++at)
    lines.push_back(
        {ids[at % 6], weights[at % 9], codes[at % 3], texts[at], at == 2 ? '\1' : '\0'});
  return lines;
}

class Spreadsheets : public GuardTest {
 protected:
  void export_memo(const std::vector<MemoLine>& lines) const {
    write("notes/formats/memo.md", std::string(memo_page));
    write("a.memo", memo_of(lines));
    tor_ok("export a.memo --docs notes --csv --out rows");
  }

  std::string built_from(const std::string& csv) const {
    write(sheet, csv);
    return tor_ok("build rows --out built").code == 0 ? read("built/a.memo") : "";
  }

  /// The one line that refuses it, from the sheet's line number on.
  std::string refusal_of(const std::string& csv) const {
    write(sheet, csv);
    const Ran ran = sh("tor build rows --out refused 2>&1");
    EXPECT_EQ(ran.code, 1) << ran;
    EXPECT_FALSE(has("refused/a.memo"));
    const std::size_t at = ran.out.find(sheet + ':');
    if (at == std::string::npos) return ran.out;
    std::string_view rest = std::string_view(ran.out).substr(at + sheet.size() + 1);
    return std::string(take_line(rest));
  }

  std::string saved(const std::string& name) const {
    return read(source_dir / "tests/program/spreadsheets" / name);
  }

  const std::string sheet = "rows/a.memo/line.csv";
  const std::string header = "row,memo,id,weight,code,text\n";
};

TEST_F(Spreadsheets, CellsAreWrittenSoThatNoneIsConverted) {
  export_memo({{7, 0.5, "ok", "plain"},
               {UINT64_MAX, -0.0, "\x1E\x10", "=1+1", 1},
               {123'456'789'012, 1.234, "\xAB\xCD", "a \"b\"\nc"},
               {0, 2, "\xAB\xCD", "\xFF"}});
  EXPECT_THAT(read(sheet), ::testing::StartsWith(
                               "\xEF\xBB\xBFrow,memo,id,weight,code,text,_notes\n"
                               "0,0,7,0.5,'6f6b,plain,\n"
                               "1,0,'18446744073709551615,'-0.0,'1e10,'=1+1,\"{\"\"line.spare"));
  EXPECT_THAT(read(sheet), ::testing::EndsWith("2,0,'123456789012,'1.234,abcd,\"a \"\"b\"\"\nc\",\n"
                                               "3,0,0,2.0,abcd,\"{\"\"hex\"\":\"\"ff\"\"}\",\n"));
  EXPECT_THAT(read("rows/views.sql"), Not(HasSubstr("VIEW \"memo_line\"")));
}

TEST_F(Spreadsheets, WhatLibreOfficeSavedBuildsTheSameBytes) {
  export_memo(awkward_memo_lines());
  for (const std::string& csv :
       {read(sheet), saved("english.csv"), saved("german.csv"), saved("tabs-utf16.csv")})
    EXPECT_EQ(built_from(csv), read("a.memo"));
}

TEST_F(Spreadsheets, WhatLibreOfficeDamagedIsRefused) {
  export_memo(awkward_memo_lines());
  EXPECT_THAT(refusal_of(saved("saved-as-1252.csv")),
              ::testing::StartsWith("20: rows.invalid: expected CSV in UTF-8"));
  EXPECT_THAT(refusal_of(saved("opened-as-1252.csv")),
              ::testing::StartsWith("1: rows.invalid: the file was opened in another encoding"));
  EXPECT_THAT(refusal_of(saved("without-apostrophes.csv")),
              ::testing::ContainsRegex("^3: rows.invalid, id: .*E.*may have rounded"));
}

TEST_F(Spreadsheets, GoogleSheetsMayDropTheApostrophes) {
  export_memo(awkward_memo_lines());
  EXPECT_EQ(built_from(sh(R"(sed -E "s/,(\"?)'/,\1/g" )" + sheet).out), read("a.memo"));
}

TEST_F(Spreadsheets, EveryWayOfSavingGivesTheSameRows) {
  export_memo({{}});
  const std::string expected = memo_of({{5, 1.125, "\xAB\xCD", "a\nb"}, {6, -2, "\xAB\xCD", ""}});
  for (const char* csv : {
           "row,memo,id,weight,code,text\r\n0,0,5,1.125,abcd,\"a\r\nb\"\r\n1,0,6,-2,ABCD,",
           "sep=;\nrow;memo;id;weight;code;text\n0;0;5,00;1,125;abcd;\"a\nb\"\n1;0;6;-2;abcd\n",
           "\n\t\t\nText\tcode\tweight\tid\tmemo\trow\t\n\"a\nb\"\tabcd\t1.125\t5\t0\t0\t\n\t\t\n"
           "\tabcd\t-2E+00\t6\t0\t1\n\n",
           "row,memo,id,weight,code,# remark,text\n0,0, 5 ,\"1,1250\",abcd,why,\"a\nb\"\n"
           "1,0,6,-2,abcd,,\n",
       }) {
    EXPECT_EQ(built_from(csv), expected) << csv;
  }
}

TEST_F(Spreadsheets, DamageIsRefusedByLineAndCause) {
  export_memo({{}});
  const std::vector<std::pair<std::string, std::string>> rows{
      {"1,0,1.84467E+19,1,abcd,x", "id: .*may have rounded.*row 3 of the sheet"},
      {"1,0,18446744073709500000,1,abcd,x", "id: .*may have rounded"},
      {"1,0,18446744073709551616,1,abcd,x", "id: .*out of range"},
      {"1,0,-1,1,abcd,x", "id: expected a whole number from 0"},
      {"1,0,1.000,1,abcd,x", "id: .*thousands"},
      {"1,0,,1,abcd,x", "id: .*an empty cell"},
      {"1,0,1,\"1,234\",abcd,x", "weight: .*decimals or thousands"},
      {"1,0,1,01. Mai,abcd,x", "weight: .*a date"},
      {"1,0,1,1,12,x", "code: expected exactly 2 bytes"},
      {"1,0,1,1,abcd,02-Jan", "text: .*a date"},
      {"1,0,1,1,abcd,#NAME?", "text: .*error of a formula"},
      {"1,0,1,1,abcd,cafÃ©", "text: .*another encoding"},
      {"1,0,1,1,abcd,caf\xE9", "expected CSV in UTF-8"},
      {"1,0,1,1,abcd,\"{\"\"text\"\":\"\"lon\"", "text: .*cuts off"},
      {"1,0,1,1,abcd,one, two", "cell 7 holds \" two\""},
      {"1,0,1,1,abcd,say \"hi\"", "cell 6 has a stray quote"},
      {"1,0,1,1,abcd,\"open\n2,0,1,1,abcd,x\n", "none closes it"},
      {"1,0,1,1,abcd", "ends in the middle of a row"},
      {"<<<<<<< HEAD", "conflict marker"},
  };
  for (const auto& [row, cause] : rows) {
    EXPECT_THAT(refusal_of(header + "0,0,1,1,abcd,\"a\nb\"\n" + row),
                ::testing::ContainsRegex("^4: rows.invalid.*" + cause));
  }
  const std::vector<std::pair<std::string, std::string>> headers{
      {"row,memo,id,weight,code", "text: the header lacks"},
      {"row,memo,id,weight,code,txet", "txet: unknown column"},
      {"row,memo,id,weight,code,text,id", "id: the column is repeated"},
      {"row, memo, id, weight, code, text", "a space follows"},
      {"\"row,memo,id,weight,code,text\"", "the columns have become one"},
      {"PK\3\4", "a workbook"},
      {std::string(1 << 20, ','), "at most 1048576 cells"},
  };
  for (const auto& [row, cause] : headers)
    EXPECT_THAT(refusal_of(row + '\n'), ::testing::ContainsRegex("^1: rows.invalid.*" + cause));
}

TEST_F(Spreadsheets, LossesThatLeaveValidRowsAreGuarded) {
  export_memo({{.text = "日本"}, {.text = "why?"}});
  const std::string first = "0,0,1,1.5,abcd,??\n";
  const std::string second = "1,0,1,1.5,abcd,why?\n";
  write(sheet, header + first + second);
  expect_stopped("build rows --out built", "rows.lost_in_sheet");
  built_from(header + "0,0,1,1.5,abcd,Japan\n" + second);
  write(sheet, header + second + "0,0,1,1.5,abcd,日本\n");
  expect_stopped("build rows --out built", "rows.sorted");
  write(sheet, header);
  expect_stopped("build rows --out built", "rows.emptied");
}

TEST_F(Spreadsheets, RowsWithNoNumberOfTheirOwnShowASortToo) {
  add_fixture("wrappers/bare.pack");
  tor_ok("export wrappers/bare.pack --csv --out rows");
  const std::string members = sh("find rows -path '*pakd/*.csv' -printf %p").out;
  sh("sed -i '2{h;d};3G' " + members);
  expect_stopped("build rows --out built", "rows.sorted");
  edit(members, "\n1,1,", "\n,1,");
  tor_ok("build rows --out built");
  EXPECT_NE(read("built/bare.pack"), read("wrappers/bare.pack"));
}

TEST_F(Spreadsheets, AnEncodersMessageNamesCsvFiles) {
  write("notes/formats/tree.md",
        "## Tree\n\n| Offset | Size | Type | Name | Value |\n|---|---|---|---|---|\n"
        "| 0 | 4 | raw[4] | magic | \"TREE\" |\n| 4 | | Bough[2] | boughs | |\n\n"
        "## Bough\n\n| Offset | Size | Type | Name |\n|---|---|---|---|\n"
        "| 0 | 1 | u8 | count |\n| 1 | | Leaf[count] | leaves |\n\n"
        "## Leaf\n\n| Offset | Size | Type | Name |\n|---|---|---|---|\n| 0 | 1 | u8 | age |\n");
  write("a.tree", "TREE\1\5\1\6");
  tor_ok("export a.tree --docs notes --csv --out rows");
  edit("rows/a.tree/leaf.csv", "1,6\n", "9,6\n");
  EXPECT_THAT(sh("tor build rows --out built 2>&1").out,
              ::testing::ContainsRegex("leaf.csv:3: .*no line of bough.csv"));
}

TEST_F(Spreadsheets, ATableHasOneForm) {
  export_memo({{}});
  write("rows/a.memo/line.xlsx", "PK");
  expect_stopped("build rows --out built", "export.unlisted");
  built_from(header + "0,0,2,1.5,abcd,saved as CSV too\n");
  expect_stopped("export a.memo --docs notes --out rows", "export.edited");

  write("rows/a.memo/line.jsonl", "");
  EXPECT_THAT(sh("tor build rows --out built --force 2>&1").out,
              HasSubstr("line.jsonl: export.invalid: this table was exported as line.csv"));
  tor_ok("export a.memo --docs notes --out rows --force");
  EXPECT_FALSE(has(sheet));
  write(sheet, header);
  EXPECT_THAT(sh("tor lint rows 2>&1").out, HasSubstr("this table was exported as line.jsonl"));
}

TEST_F(Spreadsheets, EveryFormatComesBack) {
  const std::string folder = quoted_path(source_dir / "fixtures");
  std::string sources = "Data";
  for (const char* name : {"story", "psp", "wrappers", "theron/two-games.bram", "iw8/every-row.ff"})
    sources += ' ' + folder + '/' + name;
  tor_ok("export " + sources + " --csv --out rows");
  EXPECT_EQ(sh("find rows -name '*.jsonl'").out, "");
  tor_ok("read-back " + sources + " --rows rows");
  // Unedited, so it may be replaced.
  tor_ok("export " + sources + " --csv --out rows");
}

TEST_F(Spreadsheets, ALongCellLiesInAFile) {
  write("notes/formats/long.md",
        "## Long\n\n| Offset | Size | Type | Name | Value |\n|---|---|---|---|---|\n"
        "| 0 | 4 | raw[4] | magic | \"LONG\" |\n| 4 | | Item[2] | items | |\n\n"
        "## Item\n\n| Offset | Size | Type | Name |\n|---|---|---|---|\n"
        "| 0 | 4 | u32 | length |\n| 4 | | char[length] | text |\n");
  write("a.long", std::string("LONG\0\0\x20\0", 8) + std::string(2 << 20, 'a') +
                      std::string("\0\0\1\0", 4) + std::string(1 << 16, 'b'));
  tor_ok("export a.long --docs notes --csv --out rows");
  EXPECT_THAT(read("rows/a.long/item.csv").substr(0, 200),
              ::testing::AllOf(HasSubstr(R"({""file"":)"), HasSubstr(R"({""text"":""bbb)")));
  tor_ok("read-back a.long --docs notes --rows rows");
}

TEST(CsvCells, AnyTextComesBackWithOrWithoutItsApostrophe) {
  const std::vector<std::string> pieces{"'", "=",  "-",    "0",   "12", "/",  ".",      " ",
                                        "a", "\n", "\r",   "\"",  "{",  ";",  "null",   "Jan",
                                        "é", "Ã©", "true", "E+1", "１", "\\", "#NAME?", "{\""};
  std::mt19937 random(21);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (auto count = random() % 6; count > 0; --count) text += pieces[random() % pieces.size()];
    const std::string cell = csv_text_cell(text);
    ASSERT_NE(cell.find_first_of("=-01\r"), 0U) << cell;
    ASSERT_EQ(text_in_csv_cell(cell), text);
    ASSERT_EQ(text_in_csv_cell(cell.substr(cell.starts_with('\'') ? 1 : 0)), text);
  }
}

}  // namespace
}  // namespace tor::test
