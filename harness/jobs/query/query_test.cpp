#include <fmt/format.h>
#include <sqlite3.h>

#include <cstring>
#include <set>

#include "codec/base/text.hpp"
#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "harness/sql/database.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Query : public ProgramTest {
 protected:
  std::string csv(const std::string& sql, const std::string& rest = "Data") const {
    return tor_ok("query " + quoted_path(sql) + " --csv " + rest).out;
  }

  /// The rows that the generator made the invk entries of Data/ from.
  static std::vector<Json> generated_rows() {
    std::vector<Json> rows;
    for (const auto& [path, text] : fixtures::all().rows) {
      if (!path.starts_with("Data/") || !path.ends_with(".invk/rows.jsonl")) continue;
      for (std::string_view rest = text; !rest.empty();)
        rows.push_back(Json::parse(take_line(rest)));
    }
    return rows;
  }
};

TEST_F(Query, CountsTheChildrenThatTheGeneratorWrote) {
  std::map<std::string, int> children;
  for (const Json& row : generated_rows()) {
    if (row["step"].integer() == 0) ++children[row["section"].string()];
  }
  ASSERT_GT(children.size(), 3U);
  std::string expected = "section,count(*)\n";
  for (const auto& [section, count] : children) expected += fmt::format("{},{}\n", section, count);
  EXPECT_EQ(csv("select section, count(*) from invk where step = 0 group by 1"), expected);
}

TEST_F(Query, APatternForTheFileFindsWhatTestingEachRowDoes) {
  // A plus keeps SQLite from passing the pattern to the table.
  for (const std::string test : {"like '%CHAPTER%'", "like '%.dat'", "glob '*event_d*'",
                                 "glob '*CH*'", "like null", "like '%event%' and step = 1"}) {
    const std::string select = "select entry, count(*) from invk where ";
    EXPECT_EQ(csv(select + "file " + test + " group by 1"),
              csv(select + "+file " + test + " group by 1"));
  }
  EXPECT_THAT(csv("select distinct file from invk where file like '%EVENT_DATA%'"),
              HasSubstr("event/event_data.dat"));
}

TEST_F(Query, AnEqualityFindsWhatTestingEachRowDoes) {
  for (const std::string test :
       {"@step = 0", "@target = 0", "@target is 0", "@target is null", "@step = 1 and @value = 1",
        "@step = 1.0", "@value = -1", "@id = 70000", "@cmp = '=='",
        "@op = 'local_flag' and @section_index = 6 and @step = 1",
        "@op = 'LOCAL_FLAG' collate nocase", "@step = 0 and file like '%event%'"}) {
    const auto answer = [&](char prefix) {
      std::string sql = "select count(*), sum(rowid % 1000003) from invk where " + test;
      std::ranges::replace(sql, '@', prefix);
      return csv(sql);
    };
    EXPECT_EQ(answer(' '), answer('+')) << test;
  }
}

TEST_F(Query, AU64WithNamesIsNeverNegative) {
  write("pages/formats/w.md",
        "## Root\n\n| Type | Name | Value |\n|-|-|-|\n| raw[4] | magic | \"WIDE\" |\n"
        "| u64 as K | a | |\n| u64 as K | b | |\n| i64 as K | c | |\n\n"
        "## K\n\n| Number | Name |\n|-|-|\n| 0x8000000000000000 | top |\n");
  const Blob file = "WIDE" + le(~0ULL, 8) + le(1ULL << 63, 8) + le(~0ULL, 8);
  write("in/a.bin", file);
  EXPECT_EQ(
      csv("select a, b, b_number, c_number from w_root where a_number > 100", "in --docs pages"),
      "a,b,b_number,c_number\n18446744073709551615,top,9223372036854775808,-1\n");
  EXPECT_EQ(csv("select name from w_root join w_k on number = b_number", "in --docs pages"),
            "name\ntop\n");
  tor_ok("export in --docs pages --out rows");
  // Version 1 wrote the second form.
  for (const char* digits : {"\"18446744073709551615\"", "\"-1\""}) {
    write("rows/a.bin.w/root.json", fmt::format(R"({{"a":{},"b":"top","c":"-1"}})", digits));
    tor_ok("build rows --out built");
    EXPECT_EQ(read("built/a.bin"), file);
  }
}

TEST_F(Query, ALargeU64GivesTheRightAnswerOrAnError) {
  write("pages/formats/w.md",
        "## Root\n\n| Offset | Size | Type | Name | Value |\n|-|-|-|-|-|\n"
        "| 0 | 4 | raw[4] | magic | \"WIDE\" |\n| 4 | | Item[] | items | |\n\n"
        "## Item\n\n| Offset | Size | Type | Name |\n|-|-|-|-|\n"
        "| 0 | 8 | u64 | h |\n| 8 | 8 | u64 | n |\n");
  write("in/a.bin",
        "WIDE" + le(~0ULL, 8) + le(1, 8) + le(1ULL << 63, 8) + le(2, 8) + le(6, 8) + le(3, 8));
  const std::string most = "18446744073709551615";
  const std::map<std::string, std::string> answers{
      {"select max(h) a from w_item", most},
      {"select min(h) a from w_item where h > 6", "9223372036854775808"},
      {"select n a from w_item order by h desc", "1\n2\n3"},
      {"select n + 1 a from w_item where h = '" + most + "' and n & 1", "2"},
      {"select sum(n) a from w_item where h < '10000000000000000000'", "5"},
      {"select as_i64(h) & 3 a from w_item", "3\n0\n2"},
      {"select n a from w_item where as_i64(h) = 0x8000000000000000", "2"},
      {"select sum(n) * 2 a from w_item group by h order by h", "6\n4\n2"},
      {"select h a from (select max(h) as h from w_item)", most},
      {"select n a from w_item where h = (select max(h) from w_item)", "1"},
      {"select k a from (select *, h k from w_item) where k > 6 order by k limit 1",
       "9223372036854775808"},
      {"select h a from w_item where n = 1 union select h from w_item order by 1 limit 1", "6"},
      {"select count(*) a from w_item where (h, n) in (select h, 2 from w_item)", "1"},
      {"select count(distinct x.h) + 1 a from w_item x join w_item y using (h)", "4"}};
  for (const auto& [sql, answer] : answers)
    EXPECT_EQ(csv(sql, "in --docs pages"), "a\n" + answer + '\n') << sql;
  for (const char* sql :
       {"select h & 1 from w_item",
        "select sum(h) from w_item",
        "select n from w_item where h > '5'",
        "select printf('%x', h) from w_item",
        "select n from w_item where h = 18446744073709551615",
        "select n from w_item where h in (1, 2, 0xFFFFFFFFFFFFFFFF)",
        "select coalesce(h, n) % 2 from w_item",
        "select max(h) from w_item group by n order by 1",
        "select m >> 1 from (select distinct h m from w_item order by n limit 2)",
        "select n from w_item where h = '0xFFFFFFFFFFFFFFFF'",
        "select -w_item.\"H\" from w_item",
        "select (select h from w_item) + 1",
        "select n from w_item where h < power(2, 64)",
        "select h k from w_item where k & 1",
        "select max(h) from w_item a full join w_item b using (h)",
        "select n from w_item where h < 4294967296 * 4294967296",
        "select n from w_item where 9223372036854775807 + n = h",
        "select n from w_item where h between 1 and n * 9223372036854775807",
        "with k(v) as (values ('9999999999999999999')) select n from w_item, k where v < h",
        "with c as (select h from w_item) select 18446744073709551615 in c",
        "select n from w_item where h in (select value from json_each('[18446744073709551615]'))",
        "select count(*) over (order by h range 1 preceding) from w_item",
        "select coalesce(h, 0) from w_item order by (1)",
        "select \"h:1\" & 1 from (select h, h from w_item)",
        ("with t(a, b, c, d, e) as (select *, 1 from (select h, 1, 2, 3 from w_item)) "
         "select a + 1 from t"),
        "select x + 1 from (select n x from w_item union all select h from w_item)",
        "select max(m) from (select min(h) m from w_item group by n)",
        "select n from w_item union select h from w_item order by n",
        "select max(h) over (order by n) + 1 from w_item",
        ("with recursive r(x, k) as (select h, 0 from w_item union all select x, k + 1 from r "
         "where k < 1) select cast(x as integer) from r")}) {
    EXPECT_THAT(tor("query " + quoted_path(sql) + " in --docs pages").err,
                HasSubstr("h has numbers from 2^63 up"))
        << sql;
  }
}

TEST_F(Query, AnInFindsWhatItDoesInAnOrdinaryTable) {
  write("pages/formats/t.md",
        "## Root\n\n| Type | Name | Value |\n|-|-|-|\n| raw[4] | magic | \"TTTT\" |\n"
        "| Item[] | items | |\n\n## Item\n\n| Type | Name |\n|-|-|\n| u8 | n |\n| char[2] | s |\n");
  write("in/a.bin",
        "TTTT\x09zz\x01xy\x07"
        "07\x01XY");
  const sql::Connection ordinary;
  ordinary.execute(
      "create table t_item (n integer, s text);"
      "insert into t_item values (9, 'zz'), (1, 'xy'), (7, '07'), (1, 'XY')");
  std::string many;
  for (int count = 0; count < 40; ++count) many += fmt::format("n > -{} and ", count);
  for (const std::string& test : std::vector<std::string>{
           "(s, n) in (select upper(s) collate nocase, n from t_item)",
           "(s, n) in (select n, s from t_item)", "(s, n) in swapped", "(s, n) not in swapped",
           "(s, n) in (values ('ZZ' collate nocase, 9), ('xy', 1))",
           "((s, n) in (values (null, 1))) is null", "(s, n) in swapped + 1 = 2",
           "(s, n) in (select s, n from t_item where (s, n) in swapped) and n > 0",
           many + "s in (select upper(s) collate nocase from t_item)"}) {
    const std::string sql =
        "with swapped as (select n, s from t_item) "
        "select group_concat(s, '+') a from t_item where " +
        test;
    const sql::Statement expected = ordinary.prepare(sql);
    ASSERT_EQ(sqlite3_step(expected.get()), SQLITE_ROW);
    const auto* const rows = reinterpret_cast<const char*>(sqlite3_column_text(expected.get(), 0));
    ASSERT_NE(rows, nullptr) << test;
    EXPECT_EQ(csv(sql, "in --docs pages"), fmt::format("a\n{}\n", rows)) << test;
  }
  EXPECT_EQ(csv("select (1) in (1)"), "(1) in (1)\n1\n");
}

TEST_F(Query, NoPaddingEndsALineOfATable) {
  EXPECT_EQ(tor_ok("query \"select 'a' word, 1 number, '' rule union all select 'b', 2, 'x ' "
                   "union all select 'c', '', ''\" Data")
                .out,
            "word  number  rule\n----  ------  ----\na     1\nb     2       x \nc\n");
}

TEST_F(Query, AddsNamesNumbersAndTheirTables) {
  EXPECT_EQ(
      csv("select distinct file, entry, section_index from invk where section = 'section_14'"),
      "file,entry,section_index\nevent/event_data.dat,event/event_data.dat#7,14\n");
  EXPECT_EQ(csv("select * from sections where section_index = 1"),
            "section_index,name,confidence\n1,attack_turn_start,likely\n");
  EXPECT_EQ(csv("select count(*) n from invk join opcodes using (opcode) where name = op"),
            fmt::format("n\n{}\n", generated_rows().size()));
  EXPECT_EQ(csv("select count(*) n from opcodes join invk using (opcode)"),
            fmt::format("n\n{}\n", generated_rows().size()));
  add_fixture("wrappers/loose.invk");
  EXPECT_EQ(csv("select count(*) n from zip", "wrappers"), "n\n0\n");
}

TEST_F(Query, PrintsATableCsvOrJson) {
  const std::string sql = "select 'a,\"b' t, 12 n, null z, '' e, x'ff00' b, 1.5 n";
  EXPECT_EQ(csv(sql), "t,n,z,e,b,n\n\"a,\"\"b\",12,,\"\",ff00,1.5\n");
  EXPECT_EQ(tor_ok("query --json " + quoted_path(sql) + " Data").json()["rows"].dump(),
            R"([{"t":"a,\"b","n":12,"z":null,"e":"","b":"ff00","n_":1.5}])");
  EXPECT_EQ(tor_ok("query \"select char(27) t, 1 number\" Data").out,
            "t     number\n----  ------\n\\x1b       1\n");
}

TEST_F(Query, GivesRowsInFileOrderForAnyJobs) {
  const std::string one = csv("select * from invk", "Data --jobs 1");
  EXPECT_EQ(csv("select * from invk", "Data --jobs 8"), one);
  EXPECT_LT(one.find("WarrenReport.dat#19"), one.find("chapter_1.dat#1"));
}

TEST_F(Query, IsReadOnlyAndSaysWhatIsWrong) {
  for (const char* sql :
       {"delete from invk", "attach 'new.db' as other", "pragma page_size", "create table t (a)",
        "update sqlite_schema set sql = ''", "update invk set id = 0 returning id",
        "pragma table_info(invk)", "select * from pragma_optimize", "vacuum into 'new.db'",
        "select 1; drop table invk", "select load_extension('x')", "select \"nothing\" from invk",
        " "}) {
    const Ran ran = tor("query " + quoted_path(sql) + " Data");
    EXPECT_EQ(ran.code, 2) << sql;
    EXPECT_THAT(ran.err, HasSubstr("SQL: ")) << sql;
  }
  EXPECT_FALSE(has("new.db"));
  for (const char* sql : {"update invk set id = 1", "alter table invk add x"}) {
    EXPECT_THAT(tor("query " + quoted_path(sql) + " Data").err, HasSubstr("are read-only"));
  }
  EXPECT_EQ(csv("/* ; */ ; select ';' a;"), "a\n;\n");
  EXPECT_THAT(tor("query 'select sectoin from invk' Data").err, HasSubstr("mean \"section\""));
  EXPECT_THAT(tor_ok("query \"select 1 from invk where op = 'al_of'\" Data").err,
              HasSubstr("no op 'al_of'; did you mean \"all_of\""));
}

TEST_F(Query, HasTableValuedFunctions) {
  EXPECT_EQ(csv("select name from json_each('[1]') join sections on section_index = value"),
            "name\nattack_turn_start\n");
  EXPECT_EQ(csv("select name from pragma_table_info('opcodes')"),
            "name\nopcode\nname\nconfidence\n");
}

TEST_F(Query, ReportsRefusedEntriesAndLeavesTheirRowsOut) {
  add_fixture("malformed/bad-bytes-after-last-section.invk");
  const Ran ran = tor("query 'select count(distinct entry) n from invk' Data malformed --csv");
  EXPECT_EQ(ran.code, 1);
  EXPECT_EQ(ran.out, "n\n21\n");
  EXPECT_THAT(ran.err, HasSubstr("invk.trailing_bytes"));
  write("other/readme.txt", "text");
  EXPECT_EQ(tor("query 'select 1' other").code, 1);
}

TEST(QueryNames, AreCheckedInEachKindOfComparison) {
  const sql::Catalog catalog(registry(), "");
  sql::Database database(catalog);
  const auto unknown = [&](const std::string& condition) {
    return database.prepare("select * from invk i where " + condition).unknown_names.size();
  };
  for (const char* wrong :
       {"section = 'nope'", "'nope' <> i.section", "i.\"op\" not in ('all_of', 'nope')",
        "section_index = 16", "opcode is not 0x2A", "section_index between 3 and 99",
        "op like 'nope%'", "(id, op) = (1, 'nope')", "(op, id) in (values ('nope', 1))",
        "opcode = -1", "exists (select op o from invk where o == 'nope')",
        "(select sum([op] /**/ != 'nope') from invk)", "case op when 'nope' then 1 end",
        "opcode in (select opcode from opcodes where name = 'nope')"}) {
    EXPECT_EQ(unknown(wrong), 1U) << wrong;
  }
  for (const char* right :
       {"section = 'warren_report'", "section_index = 15 and opcode = 0x01", "section_index < 99",
        "cmp = '7'", "op like 'all%'", "id = 99 -- op = 'nope'", "section_index + 1 = 16",
        "section_index = 16 - 1", "op = 'ALL_OF' collate nocase", "upper(op) = 'ALL_OF'",
        "exists (select 1 from (select upper(op) op from invk) where op = 'ALL_OF')",
        "entry = 'op = ''nope'''"}) {
    EXPECT_EQ(unknown(right), 0U) << right;
  }
}

TEST(QueryDatabase, CanTakeOnlyIdentifiedEntries) {
  const sql::Catalog catalog(registry(), "");
  Tree tree = decode_blob(fixtures::all().files.at("Data/event/event_data.dat"));
  for (Node& child : tree.root.innermost().children) {
    if (child.entry == "#11") child.identity = "edition";
  }
  sql::Database database(catalog, {"edition"});
  const sql::Query query = database.prepare("select distinct entry from invk");
  database.add(0, "x", tree.root);
  EXPECT_THAT(database.select(query).rows, ElementsAre(Json::Array{"x#11"}));
}

TEST(QueryDatabase, JoinsFindWhatTestingEveryPairFinds) {
  const sql::Catalog catalog(registry(), "");
  const Tree tree = decode_blob(fixtures::all().files.at("Data/event/event_data.dat"));
  for (const char* condition :
       {"b.id = a.id and b.entry = a.entry", "b.target is a.target", "b.id = a.step + 0.0",
        "b.id = cast(a.step as text)", "b.op = upper(a.op) collate nocase",
        "b.op = a.op || ' ' collate rtrim", "b.entry > a.entry",
        "b.entry between a.file and a.entry", "b.id = a.step or b.step = a.id",
        "b.rowid = a.rowid + 1"}) {
    sql::Database database(catalog);
    const auto pairs = [&](const std::string& where) {
      return database.prepare("select a.rowid, b.rowid from invk a, invk b where " + where +
                              " order by 1, 2");
    };
    const sql::Query looked_up = pairs(condition);
    const sql::Query scanned = pairs(fmt::format("coalesce({}, 0)", condition));
    database.add(0, "x", tree.root);
    const sql::Answer expected = database.select(scanned);
    EXPECT_GT(expected.count, 0U) << condition;
    EXPECT_TRUE(database.select(looked_up).rows == expected.rows) << condition;
  }
}

TEST(QueryDatabase, JoinsTakeStepsInProportionToTheirRows) {
  const sql::Catalog catalog(registry(), "");
  fixtures::Random random(1);
  const Tree tree = decode_blob(fixtures::arbitrary_invk(random, 200).bytes());
  sql::Database database(catalog);
  const sql::Query joined =
      database.prepare("select 1 from invk a join invk b using (entry, section, id, step)");
  database.add(0, "x", tree.root);
  const std::uint64_t rows = database.select(joined).count;
  EXPECT_GE(rows, 200U);
  EXPECT_LT(sqlite3_stmt_status(joined.statement.get(), SQLITE_STMTSTATUS_VM_STEP, 0), 100 * rows);
}

class DuckDb : public Query {
 protected:
  void SetUp() override {
    if (sh("command -v duckdb").code != 0) GTEST_SKIP() << "duckdb is not on PATH";
  }

  /// Compares whole tables, in any order. Blobs are compared as hex, and floats by value.
  void expect_same_tables(const std::vector<std::string>& tables, const std::string& paths) const {
    const sql::Catalog catalog(registry(), "");
    std::string script = "SET file_search_path = 'rows';\n.read rows/views.sql\n.mode json\n";
    std::map<std::string, std::set<std::string>> computed;  // An export holds none of them.
    for (const std::string& table : tables) {
      std::string blobs;
      for (const Schema* schema : catalog.schemas) {
        for (const sql::RowColumn& column : sql::columns_of(*schema)) {
          if (schema->name != table) continue;
          const Column& own = schema->columns[column.cell];
          if (own.role == Role::computed) computed[table].insert(column.name);
          if (own.role == Role::computed || own.type != Type::bytes) continue;
          blobs += fmt::format("lower(hex({0})) AS {0},", sql::quote_name(column.name));
        }
      }
      script += fmt::format(".once {}.answer\nSELECT * {} FROM {};\n", table,
                            blobs.empty() ? "" : "REPLACE (" + blobs + ")", sql::quote_name(table));
    }
    write("script.sql", script);
    const Ran ran = sh("duckdb -bail <script.sql");
    ASSERT_EQ(ran.code, 0) << ran;
    sh(R"(sed -i -E 's/":(-?)Infinity/":"\1inf"/g' ./*.answer)");
    for (const std::string& table : tables) {
      const std::string sql = quoted_path("select * from " + sql::quote_name(table));
      const std::string answer = read(table + ".answer");
      const bool empty = answer.find(':') == answer.npos;
      EXPECT_EQ(
          sorted_rows(empty ? Json::Array() : Json::parse(answer)),
          sorted_rows(tor_ok("query --json " + sql + " " + paths).json()["rows"], computed[table]))
          << table;
    }
  }

  static std::multiset<std::string> sorted_rows(const Json& rows,
                                                const std::set<std::string>& left_out = {}) {
    std::multiset<std::string> lines;
    for (const Json& row : rows.array()) {
      std::string line;
      for (const auto& [column, value] : row.object()) {
        if (left_out.contains(column)) continue;
        line += column + '=' + (value.is_string() ? value.string() : value.dump()) + ' ';
      }
      lines.insert(line);
    }
    return lines;
  }
};

TEST_F(DuckDb, GivesTheSameTablesForEveryFormat) {
  const fixtures::FixtureSet& set = fixtures::all();
  for (const auto& [name, bytes] : set.files) {
    // One good file of each folder and suffix keeps this quick.
    const fs::path kind = "seen" / fs::path(name).replace_filename("x") +=
        fs::path(name).extension();
    if (set.refused_by.contains(name) || set.options.contains(name) || has(kind)) continue;
    write(kind, "");
    write("in/" + name, bytes);
  }
  tor_ok("export in --root in --out rows");
  const sql::Catalog catalog(registry(), "");
  std::vector<std::string> tables;
  // An export holds no computed table.
  for (const Schema* schema : catalog.schemas) {
    if (!schema->computed) tables.push_back(schema->name);
  }
  for (const sql::NameTable& table : catalog.name_tables) tables.push_back(table.names->sql_table);
  expect_same_tables(tables, "in --root in");
}

TEST_F(DuckDb, CopesWithOddNamesAndEarlierExportsUnderOtherNames) {
  const Blob& entry = fixtures::all().files.at("wrappers/loose.invk");
  for (const char* name :
       {"a[1]", "a1", "it's *?", "~", "id=7", "new\nline", "back\\slash", "\xFF"}) {
    write(std::string("Data/odd/") + name, entry);
  }
  write("old/formats/invk.md", page_with("invk", "`warren_report`", "`old_name`").text);
  tor_ok("export Data/WarrenReport --out rows --docs old");
  tor_ok("export Data/event Data/odd --out rows");
  expect_same_tables({"invk", "sections"}, "Data");
  const Ran ran =
      sh("cd rows && duckdb -init views.sql -csv -noheader -c "
         "'select count(distinct entry), typeof(max(opcode)) from invk'");
  EXPECT_EQ(ran.out, "29,BIGINT\n") << ran;
}

TEST_F(DuckDb, TheAdviceForAnotherFolderWorks) {
  tor_ok("export Data --out DIR");
  const std::string expected = csv("select count(*) n from invk");
  for (const auto& [file, start] : {std::pair{dir / "DIR/views.sql", "From elsewhere: "},
                                    {source_dir / "docs/sql.md", "another folder:\n\n    "}}) {
    const std::string text = read(file);
    ASSERT_THAT(text, HasSubstr(start));
    std::string_view rest = std::string_view(text).substr(text.find(start) + std::strlen(start));
    const Ran ran = sh(fmt::format("{} -csv -c 'select count(*) n from invk'", take_line(rest)));
    EXPECT_EQ(ran.out, expected) << ran;
  }
}

TEST_F(DuckDb, PassesOverTheNotesOfARow) {
  const fs::path release = source_dir / "tests/release/1e2dbfc";
  tor_ok(fmt::format("export {} --docs {} --out rows", quoted_path(release / "sources/odd.box"),
                     quoted_path(release / "docs")));
  ASSERT_THAT(read("rows/odd.box/member.jsonl"), HasSubstr("_notes"));
  sh(R"(sed -i 's/,"data_text":null//' rows/odd.box/member.jsonl)");
  const Ran ran =
      sh("cd rows && duckdb -init views.sql -csv -noheader -c 'select name from box_member order "
         "by row'");
  EXPECT_EQ(ran.out, "TEXT\nDOTS\nBLOB\n") << ran;
}

TEST_F(DuckDb, TakesRowsWithoutTheirNullKeysButNotMisspeltOnes) {
  add_fixture("wrappers/loose.invk");
  tor_ok("export wrappers --out rows");
  const std::string rows = sh("find rows -name rows.jsonl -printf %p").out;
  ASSERT_THAT(read(rows), HasSubstr(":null"));
  sh(R"(sed -i -E 's/,"[a-z_]+":null//g' )" + rows);
  ASSERT_THAT(read(rows), Not(HasSubstr(":null")));
  expect_same_tables({"invk"}, "wrappers");
  const std::string sound = read(rows);
  for (const auto& [from, to] : {std::pair{R"("target")", R"("targte")"}, {R"("step":0,)", ""}}) {
    write(rows, sound);
    edit(rows, from, to);
    EXPECT_THAT(sh("cd rows && duckdb -init views.sql -c 'from invk'").err,
                HasSubstr("does not have key"))
        << from;
  }
}

TEST_F(DuckDb, ReadsLongCellsFromBesideTheRows) {
  write("docs/formats/bag.md", R"(# bag
## Header
| Offset | Size | Type | Name | Value |
|---|---|---|---|---|
| 0 | 4 | raw[4] | `magic` | `"BAG!"` |
| 4 | rest | Item[] | `items` | |

## Item
| Offset | Size | Type | Name |
|---|---|---|---|
| 0 | 2 | u16 | `length` |
| 2 | length | raw[] | `body` |
)");
  char letter = 'a';
  for (const char* name : {"in/a", "in/b[1]/a", "in/\xFF", "in/back\\slash"}) {
    write(name,
          "BAG!\x01\x05" + std::string(0x501, letter++) + "\x01\x01" + std::string(0x101, 'z'));
  }
  tor_ok("export in --out rows --docs docs");
  const std::string ask =
      "duckdb -bail -list -noheader -cmd \"SET file_search_path = 'rows'\" -cmd '.read "
      "rows/views.sql' "
      "-c 'select left(hex(body), 2), sum(octet_length(body)) from bag_item group by 1 order by 1'";
  const Ran ran = sh(ask);
  EXPECT_EQ(ran.out, "61|1281\n62|1281\n63|1281\n64|1281\n7A|1028\n") << ran;
  EXPECT_EQ(csv("select sum(length(body)) n from bag_item", "in --docs docs"), "n\n6152\n");
  ASSERT_TRUE(fs::remove(dir / "rows/a.bag/item.body/0.bin"));
  EXPECT_THAT(sh(ask).err, HasSubstr("a: the views find no item.body/0.bin"));
}

TEST_F(Query, ViewsAreTheSameWhereverTheExportLiesAndSayWhatTheyLeaveOut) {
  tor_ok("export Data --out rows --jobs 1");
  tor_ok("export Data --out other/place --jobs 4");
  EXPECT_EQ(read("rows/views.sql"), read("other/place/views.sql"));
  for (const char* name : {"x\xFE", "x\xFF"}) {
    write(std::string("odd/") + name, fixtures::all().files.at("wrappers/loose.invk"));
  }
  EXPECT_THAT(tor_ok("export odd --out more").err, HasSubstr("DuckDB cannot name it"));
}

}  // namespace
}  // namespace tor::test
