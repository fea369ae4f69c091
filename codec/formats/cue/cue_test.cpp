#include "codec/formats/cue/cue.hpp"

#include "codec/core/surroundings.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

const Blob sheet_start = "FILE \"a b.bin\" BINARY\r\n  TRACK 02 MODE1/2352\r\n";

class OneTrackFile final : public Neighbours {
 public:
  bool visible() const override { return true; }
  std::optional<std::uint64_t> size_of(std::string_view path) const override {
    return path == "a b.bin" ? std::optional(226 * 2352) : std::nullopt;
  }
};

std::vector<std::string> sheet_findings(const Blob& sheet, const Neighbours& files) {
  std::vector<std::string> found;
  for (const EntryFinding& entry : lint(decode_blob(sheet).root, files)) {
    found.push_back(entry.finding.rule + ' ' + entry.finding.place);
  }
  return found;
}

TEST(Cue, SeparatesValuesFromLayout) {
  const Tree tree = decode_blob(sheet_start + "\tindex 1 00:02:74");
  const Table& lines = tree.root.content.tables.front();
  const auto shown = [&](std::size_t row) {
    std::string text;
    for (std::size_t at = 0; at < cue::column::layout; ++at) text += lines.show(row, at) + ' ';
    return text + std::string(lines.text(lines[row][cue::column::layout]));
  };
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_EQ(shown(0), R"(1 "FILE" null "a b.bin" "BINARY" null null null )"
                      "{command} \"{text}\" {mode}\r\n");
  EXPECT_EQ(shown(1), R"(2 "TRACK" 2 null "MODE1/2352" null null null )"
                      "  {command} {number} {mode}\r\n");
  EXPECT_EQ(shown(2), R"(3 "index" 1 null null 0 2 74 )"
                      "\t{command} {number:1} {minutes}:{seconds}:{frames}");
}

TEST(Cue, WritesEditedValuesAndRejectsBadLayouts) {
  Tree tree = decode_blob(sheet_start);
  Table& lines = tree.root.content.tables.front();
  lines[0][cue::column::text] = lines.store(as_bytes("c.bin"));
  lines[1][cue::column::number] = 7;
  EXPECT_EQ(encode_blob(tree), "FILE \"c.bin\" BINARY\r\n  TRACK 07 MODE1/2352\r\n");
  for (const auto& [layout, message] : {std::pair{"{command", "expected a }"},
                                        {"{layout}", "expected a placeholder"},
                                        {"{number:99}", "expected a placeholder"},
                                        {"{mode}{mode}", "twice"},
                                        {"{text}", "found null"},
                                        {"{command} {mode}", "has no {number}"}}) {
    lines[1][cue::column::layout] = lines.store(as_bytes(layout));
    EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr(message))) << layout;
  }
}

TEST(Cue, NamesTheLineOfAFault) {
  for (const char* line : {"INDEX 01 00:00:75", "INDEX 01 00:00", "INDEX 100 00:00:00", "TRACK 03",
                           "INDEX 01 00:00:00 x", "FILE \"a BINARY", "FILE"}) {
    const Refusal refusal = first_refusal(decode_blob(sheet_start + line));
    EXPECT_EQ(refusal.rule, "cue.argument") << line;
    EXPECT_THAT(refusal.message, HasSubstr("line 3: expected")) << line;
  }
}

TEST(Cue, ReadsEveryCdTextCommandBeforeAndAfterTheTrack) {
  for (const char* command :
       {"TITLE", "PERFORMER", "SONGWRITER", "COMPOSER", "ARRANGER", "MESSAGE", "DISC_ID", "GENRE",
        "TOC_INFO", "TOC_INFO1", "TOC_INFO2", "UPC_EAN", "ISRC", "SIZE_INFO"}) {
    const Blob line = Blob(command) + " \"A B\"\r\n";
    const Tree tree = decode_blob(line + sheet_start + line);
    ASSERT_EQ(tree.root.format->name(), "cue") << command;
    EXPECT_EQ(tree.root.content.tables.front().show(3, cue::column::text), "\"A B\"");
    EXPECT_EQ(encode_blob(tree), line + sheet_start + line);
  }
}

TEST(Cue, OtherTextIsNotASheet) {
  EXPECT_TRUE(decode_blob("REM a batch file\nTITLE x\necho FILE TRACK\n").root.carried());
}

TEST(Cue, LintChecksTracksAgainstTheirFiles) {
  const OneTrackFile files;
  const Blob sound = sheet_start + "INDEX 00 00:00:00\nINDEX 01 00:03:00\n";
  EXPECT_THAT(sheet_findings(sound, files), IsEmpty());
  EXPECT_THAT(sheet_findings(sound + "INDEX 02 00:03:01\nINDEX 03 00:01:00", files),
              ElementsAre("cue.past_end track 2", "cue.index_order track 2"));
  const Blob faulty = sound + "FILE gone.bin BINARY\nTRACK 04 MODE9";
  EXPECT_THAT(sheet_findings(faulty, files),
              ElementsAre("cue.missing_file file \"gone.bin\"", "cue.track_number track 4",
                          "cue.mode track 4", "cue.no_start track 4"));
  EXPECT_THAT(sheet_findings(sound + "FILE \xC8\xE3\xF0\xE0.bin BINARY", files),
              ElementsAre(::testing::StartsWith("cue.code_page")));
  EXPECT_THAT(sheet_findings(faulty, Neighbours()), Not(Contains(HasSubstr("missing_file"))));
}

}  // namespace
}  // namespace tor::test
