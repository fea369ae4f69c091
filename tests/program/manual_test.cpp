// Runs the examples in the manual of the page language. docs/page-language.md says how to read one.

#include <zlib.h>

#include "codec/base/text.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

/// A line of an example. One that is indented goes on with the line above.
struct ManualStep {
  std::string label;
  std::string text;
};

struct ManualExample {
  std::size_t line = 0;
  std::map<std::string, std::string> pages;
  std::vector<ManualStep> steps;
};

/// An example is one or more blocks of `markdown`, and then one of `text`.
std::vector<ManualExample> manual_examples(std::string_view text) {
  std::vector<ManualExample> examples(1);
  std::string block;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    ManualExample& example = examples.back();
    if (line.starts_with("```")) {
      example.line = number;
      if (block == "text") examples.emplace_back();
      block = line.substr(3);
    } else if (block.starts_with("markdown")) {
      const std::string name = block == "markdown" ? "demo.md" : block.substr(block.find(' ') + 1);
      example.pages[name] += std::string(line) + '\n';
    } else if (block == "text" && line.starts_with(' ') && !example.steps.empty()) {
      example.steps.back().text += '\n' + std::string(trim(line));
    } else if (block == "text" && !line.empty()) {
      const std::string_view label = line.substr(0, line.find(' '));
      example.steps.push_back({std::string(label), std::string(trim(line.substr(label.size())))});
    }
  }
  EXPECT_TRUE(examples.back().pages.empty()) << "the last page has no bytes";
  examples.pop_back();
  return examples;
}

/// Hex digits and 'quoted text', and then perhaps more of them in zlib(...).
Blob manual_bytes(std::string_view text) {
  constexpr std::string_view opening = "zlib(";
  const std::size_t start = text.find(opening);
  if (start == text.npos) return blob_of(text);
  const std::size_t inside = start + opening.size();
  const Blob plain = blob_of(text.substr(inside, text.size() - inside - 1));
  uLongf size = compressBound(plain.size());
  Blob stream(size, '\0');
  EXPECT_EQ(::compress(reinterpret_cast<Bytef*>(stream.data()), &size, as_bytes(plain).data(),
                       plain.size()),
            Z_OK);
  return blob_of(text.substr(0, start)) + stream.substr(0, size);
}

class PageManual : public ProgramTest, public ::testing::WithParamInterface<std::string> {
 protected:
  using Files = std::map<std::string, std::string>;

  void run_example(const ManualExample& example) {
    remove_all(dir / "notes");
    for (const auto& [name, text] : example.pages) write("notes/formats/" + name, text);
    for (const ManualStep& step : example.steps) {
      SCOPED_TRACE(step.label + ' ' + step.text);
      ASSERT_NO_FATAL_FAILURE(take(step));
    }
    finish_bytes();
  }

 private:
  void take(const ManualStep& step) {
    if (step.label == "bytes") {
      finish_bytes();
      read_bytes(manual_bytes(step.text));
    } else if (step.label == "refused") {
      EXPECT_THAT(std::exchange(refusal_, ""), ::testing::HasSubstr(step.text));
    } else if (step.label == "tree") {
      EXPECT_THAT(tor_ok("show a --docs notes --as demo --json").out,
                  ::testing::HasSubstr("\"tree\": " + step.text + ",\n"));
    } else if (step.label == "edit") {
      replace_in_rows(step.text);
    } else if (step.label == "append") {
      const std::size_t space = step.text.find(' ');
      const std::string name = step.text.substr(0, space);
      ASSERT_TRUE(edited_.contains(name));
      edited_[name] += step.text.substr(space + 1) + '\n';
    } else if (step.label == "builds" || step.label == "stops") {
      build_edit(step);
    } else {
      shown_[step.label] = step.label.ends_with(".bin") ? blob_of(step.text) : step.text + '\n';
    }
  }

  void read_bytes(const Blob& bytes) {
    for (const char* folder : {"rows", "out"}) remove_all(dir / folder);
    write("a", bytes);
    const Ran ran = tor("export a --docs notes --as demo --out rows");
    if (ran.code != 0) {
      refusal_ = ran.out + ran.err;
      return;
    }
    EXPECT_THAT(ran.err, ::testing::Not(::testing::HasSubstr("warning")));
    tor_ok("build rows --out out");
    EXPECT_EQ(read("out/a"), bytes);
    folder_ = has("rows/a") ? "rows/a" : "rows/a.demo";
    for (const auto& [name, text] : snapshot(folder_)) {
      const bool is_left_out =
          name == "manifest.json" || name.ends_with("stream.bin") || text == "{\"row\":0}\n";
      if (!is_left_out) exported_[name] = text;
    }
    edited_ = exported_;
  }

  /// The example must show the refusal or every row, and what became of each edit.
  void finish_bytes() {
    EXPECT_EQ(std::exchange(refusal_, ""), "");
    EXPECT_EQ(std::exchange(shown_, {}), exported_);
    EXPECT_EQ(std::exchange(edited_, {}), exported_);
    exported_.clear();
  }

  void replace_in_rows(const std::string& text) {
    constexpr std::string_view arrow = " -> ";
    const std::string from = text.substr(0, text.find(arrow));
    ASSERT_NE(from, text);
    std::vector<std::pair<std::string*, std::size_t>> places;
    for (auto& [name, rows] : edited_) {
      for (std::size_t at = 0; (at = rows.find(from, at)) != rows.npos; ++at)
        places.emplace_back(&rows, at);
    }
    ASSERT_EQ(places.size(), 1U) << "an edit must name one place in the rows";
    places[0].first->replace(places[0].second, from.size(),
                             text.substr(from.size() + arrow.size()));
  }

  void build_edit(const ManualStep& step) {
    EXPECT_NE(edited_, exported_);
    for (const auto& [name, text] : std::exchange(edited_, exported_)) write(folder_ / name, text);
    remove_all(dir / "out");
    const Ran ran = tor("build rows --out out");
    if (step.label == "stops") {
      EXPECT_EQ(ran.code, 1);
      EXPECT_THAT(ran.out + ran.err, ::testing::HasSubstr(step.text));
      EXPECT_FALSE(has("out/a"));
    } else {
      EXPECT_EQ(has("out/a") ? to_hex(as_bytes(read("out/a"))) : ran.out + ran.err,
                to_hex(as_bytes(manual_bytes(step.text))));
    }
  }

  std::string refusal_;
  fs::path folder_;
  Files exported_;
  Files shown_;
  Files edited_;
};

TEST_P(PageManual, ItsExamplesReadAndBuildWhatTheyShow) {
  const std::string file =
      "docs/page-language" + (GetParam() == "overview" ? "" : '/' + GetParam());
  const std::vector<ManualExample> examples = manual_examples(read(source_dir / (file + ".md")));
  ASSERT_FALSE(examples.empty());
  for (const ManualExample& example : examples) {
    SCOPED_TRACE(file + ".md:" + std::to_string(example.line));
    ASSERT_TRUE(!example.steps.empty() && example.steps.front().label == "bytes");
    run_example(example);
  }
}

std::vector<std::string> manual_topics() {
  std::vector<std::string> topics{"overview"};
  for (const auto& entry : fs::directory_iterator(source_dir / "docs/page-language"))
    topics.push_back(entry.path().stem().string());
  std::ranges::sort(topics);
  return topics;
}

INSTANTIATE_TEST_SUITE_P(, PageManual, ::testing::ValuesIn(manual_topics()),
                         [](const auto& topic) { return topic.param; });

}  // namespace
}  // namespace tor::test
