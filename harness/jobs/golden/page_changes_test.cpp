#include "harness/jobs/golden/page_changes.hpp"

#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

class PageChanges : public ::testing::Test {
 protected:
  /// Those that give bytes another meaning, once `before` has been stored and read again.
  std::vector<std::string> redefinitions() const {
    std::vector<std::string> texts;
    for (const PageChange& change :
         changes_since(PageRecord::read("t", Json::parse(before.json().dump())), workspace)) {
      if (change.redefined_table != nullptr) texts.push_back(change.what);
    }
    return texts;
  }

  const Workspace workspace{std::make_shared<Registry>(std::vector<PageText>{{"t", "t.md", R"(
## Root

| Offset | Size | Type | Name | Value |
|---|---|---|---|---|
| 0 | 4 | raw[4] | magic | "TEXT" |

## Glyphs

| Bytes | Text |
|---|---|
| 01 | a |
| 02 | 1 |
)"}})};
  PageRecord before = PageRecord::of(workspace.registry->spec(), "t");
};

TEST_F(PageChanges, EachSettingCounts) {
  EXPECT_THAT(redefinitions(), IsEmpty());
  before.tables[0].settings = {{"Bit order", {"little"}}, {"Takes", {"width"}}};
  before.tables[0].page_settings = {{"Byte order", {"big if magic == 1"}},
                                    {"Encoding", {"latin1"}}};
  before.tables[1].settings = {{"Otherwise", {"utf8"}}};
  EXPECT_THAT(redefinitions(), ElementsAre("the table Root changed its byte order",
                                           "the table Root changed its \"Bit order\"",
                                           "the table Root changed its \"Takes\"",
                                           "the table Root changed its page's \"Encoding\"",
                                           "the table Glyphs changed its \"Otherwise\""));
}

TEST_F(PageChanges, AnAlphabetIsComparedLetterForLetter) {
  before.tables[1].rows = {{"01", "A"}, {"02", "01"}};
  EXPECT_THAT(redefinitions(), ElementsAre("bytes 01 of Glyphs changed its text",
                                           "bytes 02 of Glyphs changed its text"));
  before.tables[1].rows = {{"01", "a"}};
  EXPECT_THAT(redefinitions(), ElementsAre("bytes 02 of Glyphs was added"));
}

}  // namespace
}  // namespace tor::test
