#include "harness/support/json.hpp"

#include <fmt/format.h>

#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

template <class Use>
std::string json_error(const std::string& text, const Use& use) {
  try {
    use(Json::parse(text));
  } catch (const Json::Error& error) {
    return error.in("f");
  }
  return "accepted";
}

std::string json_error(const std::string& text) {
  return json_error(text, [](const Json&) {});
}

TEST(Json, WritesWhatItRead) {
  for (const char* text :
       {"[]", "{}", "null", "-7", "true", R"("a\n\u007f\u0008é")",
        R"([[],[[0]],{},null,false,"],",1.5,1e+100,-9223372036854775808,{"a":[1,{"b":[]}],"c":2}])",
        R"({"z":[true],"a":{"b":["x"]}})"}) {
    const Json json = Json::parse(text);
    EXPECT_EQ(json.dump(), text);
    EXPECT_EQ(Json::parse(json.dump(9) + "\r\n").dump(), text);
  }
  EXPECT_EQ(Json::parse("[ 1 , [2 ] ]").dump(1), "[\n  1,\n  [2]\n]");
}

TEST(Json, AParsedListEqualsABuiltOne) {
  EXPECT_TRUE(Json::parse("[1,\"a\"]") == Json(Json::Array{1, "a"}));
  EXPECT_FALSE(Json::parse("[1,\"a\"]") == Json(Json::Array{1, "b"}));
  EXPECT_FALSE(Json::parse("[1]") == Json::parse("[1,1]"));
}

TEST(Json, SettingAKeyOfACopyLeavesTheOriginal) {
  const Json parsed = Json::parse(R"({"a":1})");
  EXPECT_TRUE(Json(parsed).set("b", 2) == Json::parse(R"({"a":1,"b":2})"));
  EXPECT_EQ(parsed.dump(), R"({"a":1})");
}

TEST(Json, BadTextGivesItsLine) {
  for (const char* bad : {"1 2", "tru", "nul", "nullx", "01", "1.", "-", "1e999", "\"a", "\"\xFF\"",
                          "\"\\q\"", "\"\t\"", "{\"a\" 1}", "{\"a\":1,}", "[1,]", "[1}", "x"}) {
    EXPECT_THAT(json_error(fmt::format("[\n0,\n[{}],\n0]", bad)),
                ::testing::StartsWith("f:3: not valid JSON"))
        << bad;
    EXPECT_THAT(json_error(bad), ::testing::StartsWith("f:1: not valid JSON")) << bad;
  }
  for (const char* bad : {"", " \n", "[", "[[]", "[]]", "{}{}", "[] []", "{\"a\":{}", "]"}) {
    EXPECT_THAT(json_error(bad), HasSubstr("not valid JSON")) << bad;
  }
  EXPECT_THAT(json_error("{\n\"a\":1,\n\"b\":"), ::testing::StartsWith("f:3: "));
  EXPECT_EQ(json_error("[{\"a\":1,\n\"\\u0061\":2}]"), "f:2: \"a\" is repeated");
  EXPECT_THAT(json_error("{\n<<<<<<< HEAD\n}"), HasSubstr("f:2: not valid JSON: found a merge"));
  EXPECT_THAT(json_error("{\n\"a\":1 // x\n}"), HasSubstr("f:2: not valid JSON: found a comment"));
  EXPECT_THAT(json_error(std::string(65, '[') + std::string(65, ']')), HasSubstr("too deep"));
}

TEST(Json, AWrongValueGivesItsLineAndKey) {
  const std::string text = "{\n\"list\":[\n{},\n{\"n\":\"7\"}]}";
  EXPECT_EQ(json_error(text, [](const Json& json) { json["list"].array()[1]["n"].count(); }),
            "f:4: \"n\": expected a whole number, found \"7\"");
  EXPECT_EQ(json_error(text, [](const Json& json) { json["list"].array()[0]["n"]; }),
            "f:3: \"n\" is missing");
  EXPECT_THAT(json_error(text, [](const Json& json) { json["list"].array()[2]; }),
              HasSubstr("expected a longer list"));
}

}  // namespace
}  // namespace tor::test
