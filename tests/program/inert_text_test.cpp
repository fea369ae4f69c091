// Nothing from a file or its name may drive a terminal, a CI server or a spreadsheet.

#include "codec/base/text.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class InertText : public ProgramTest {
 protected:
  static void expect_inert(const Ran& ran) {
    const std::string log = ran.out + ran.err;
    for (const char* active : {"\x1b", "\r", "\xC2\x9B", "\xE2\x80\xAE", "##[", "##vso["}) {
      EXPECT_THAT(log, Not(HasSubstr(active)));
    }
    for (std::string_view rest = log; !rest.empty();) {
      const std::string_view line = take_line(rest);
      EXPECT_FALSE(trim(line).starts_with("::")) << line;
    }
  }

  /// The rows that `query` prints for one value.
  std::string csv_of(const std::string& value, const std::string& flags = {}) const {
    return tor_ok("query " + quoted_path("select " + value + " v") +
                  " Data/event/event_data.dat --csv " + flags)
        .out.substr(2);
  }
};

TEST_F(InertText, NoCommandPassesOnANameAsItIs) {
  const Blob& entry = fixtures::all().files.at("wrappers/loose.invk");
  for (const std::string name :
       {"::warning::x", " ::error::x", "a\n::warning::x", "a\r::warning::x",
        "a ##[error]x ##vso[task]", "\x1b[2J\xC2\x9B\xE2\x80\xAEx"}) {
    write("in/" + name + ".invk", entry);
    write("bad/" + name + ".invk", entry.substr(0, 20));
  }
  for (const std::string command :
       {"round-trip in bad --verbose", "round-trip in bad --json", "read-back in",
        "export in --out rows", "build rows --out built", "accept in --golden g",
        "gate bad --golden g", "diff in bad", "lint in bad", "show in/::warning::x.invk",
        "show in/::warning::x.invk --hex", "report in bad --out ::warning::out",
        "query 'select file from invk' in", "query 'select file from invk' in bad --csv",
        "query 'select file from invk' in --json", "show ::warning::missing"}) {
    SCOPED_TRACE(command);
    const Ran ran = tor(command);
    EXPECT_THAT(ran.out + ran.err, HasSubstr(":warning::"));
    expect_inert(ran);
  }
}

TEST_F(InertText, JsonKeepsItsValues) {
  const std::string text = "##[error]\x1b\xC2\x9B\xE2\x80\xAE\n::warning::";
  const Ran ran = tor_ok("query --json " + quoted_path("select '" + text + "' v") + " Data");
  expect_inert(ran);
  EXPECT_EQ(ran.json()["rows"].array()[0]["v"].string(), text);
}

TEST_F(InertText, CsvStartsNoFormulaUnlessVerbatim) {
  for (const auto& [value, field] :
       std::map<std::string, std::string>{{"'=1+1'", "'=1+1"},
                                          {"'+A1'", "'+A1"},
                                          {"'-A1'", "'-A1"},
                                          {"'@A1'", "'@A1"},
                                          {"' =A1'", " '=A1"},
                                          {"'\tA1'", "'\tA1"},
                                          {"'a;=A1'", "a;'=A1"},
                                          {"'＝A1'", "'＝A1"},
                                          {"'a=b-c'", "a=b-c"},
                                          {"'=='", "=="},
                                          {"'==A1'", "'==A1"},
                                          {"-5", "-5"},
                                          {"'-1.5'", "-1.5"},
                                          {"-1e-9", "-1e-09"},
                                          {"null", "\"\""},
                                          {"'a\n::warning::'", "\"a\n\\x3a:warning::\""}}) {
    EXPECT_EQ(csv_of(value), field + '\n');
  }
  EXPECT_EQ(csv_of("'=1\x1b\r\n::warning::'", "--verbatim"), "\"=1\x1b\r\n::warning::\"\n");
  EXPECT_EQ(csv_of("null", "--verbatim"), "\"\"\n");
  EXPECT_EQ(tor("query 'select 1' Data --verbatim").code, 2);
}

}  // namespace
}  // namespace tor::test
