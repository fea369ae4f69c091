#include "tests/fuzz/generated_page.hpp"

#include <fmt/format.h>

namespace tor::fuzz {
namespace {

using fixtures::Random;

constexpr std::size_t record_count = 4;

class PageMaker {
 public:
  explicit PageMaker(Random& random) : random_(random) {}

  std::string run() {
    std::string page = one_in(3) ? "# made\n\nByte order: big\n" : "# made\n";
    for (record_ = 0; record_ < record_count; ++record_) page += record();
    return page + variants_ + "\n## Names\n\n| Number | Name |\n|---|---|\n| 1 | one |\n";
  }

 private:
  bool one_in(std::uint64_t odds) { return random_.below(odds) == 0; }

  std::string pick(const std::vector<std::string>& forms) {
    return forms[random_.below(forms.size())];
  }

  std::string number_type() {
    return pick({"u8", "u8", "u8", "i8", "u16", "u16be", "i16le", "u24", "u32", "u64", "i64"});
  }

  /// One of the numbers above, which mostly hold 0 to 3.
  std::string operand() { return numbers_.empty() ? "2" : pick(numbers_); }

  std::string measure() {
    const std::string a = operand();
    return pick({a, a, a, "2 × " + a, a + " + 1", "1 << " + a, a + " * " + operand(), "2"});
  }

  std::string test() {
    const std::string a = operand();
    return pick({a + " > 0", a + " == 1", a + " & 1", "not " + a, a + " < " + operand()});
  }

  /// Mostly a later one, so that most pages end.
  std::string heading() {
    const std::size_t later = record_count - record_ - 1;
    if (one_in(20)) return fmt::format("R{}", random_.below(record_ + 1));
    return later == 0 ? "cstr" : fmt::format("R{}", record_ + 1 + random_.below(later));
  }

  std::string variant() {
    const std::string name = fmt::format("V{}", ++variant_count_);
    variants_ += fmt::format("\n## {}\n\n| Case | Type |\n|---|---|\n", name);
    for (const char* values : {"0", "1, 3", "other"}) {
      if (one_in(8)) continue;
      variants_ += fmt::format(
          "| {} | {} |\n", values,
          pick({heading(), heading(), "nothing", number_type(), "raw[2]", heading() + "[2]"}));
    }
    return name + " by " + operand();
  }

  std::string value() {
    const std::string other = fmt::format("f{}_{}", record_, random_.below(row_count_));
    const std::string first = fmt::format("f{}_0", record_);
    return (one_in(2) ? "usually " : "") +
           pick({"1", "0 or 2", operand() + " + 1", "size(" + other + ")", "offset(" + other + ")",
                 "sum8(" + first + ".." + first + ")", "size(entry)"});
  }

  struct Cells {
    std::string size;
    std::string type;
  };

  Cells content(bool is_last) {
    const std::string item = one_in(3) ? number_type() : heading();
    const std::vector<std::function<Cells()>> forms{
        [&] {
          return Cells{"", pick({"cstr", "raw[2]", "char[3]", "f32", "u8[2]", "u8 as Names"})};
        },
        [&] { return Cells{"", pick({"char", "raw", item, item}) + '[' + measure() + ']'}; },
        [&] { return Cells{measure(), pick({"char[]", "raw[]", "u8[]", "entry", item + "[]"})}; },
        [&] { return Cells{"", item + "[] until " + pick({"00", "FF", "01 00"})}; },
        [&] { return Cells{one_in(4) ? measure() : "", heading()}; },
        [&] { return Cells{"", variant()}; },
        [&] { return Cells{"", pick({"pad 2", "pad 4"})}; },
        [&] { return is_last ? Cells{"rest", pick({"raw", item}) + "[]"} : Cells{"", "u8"}; },
        [&] {
          const std::size_t last = record_count - 1;
          return Cells{"", fmt::format("R{0}[] until f{0}_0 == 0", last)};
        },
    };
    return forms[random_.below(forms.size() - (record_ + 1 == record_count ? 1 : 0))]();
  }

  std::string row(std::size_t index) {
    const std::string name = fmt::format("f{}_{}", record_, index);
    if (index == 0 || one_in(3)) {
      const std::string text =
          fmt::format("| next | | {}{} | {} | {} |\n", one_in(2) ? "u8" : number_type(),
                      index > 0 && one_in(6) ? " if " + test() : "", name,
                      index > 0 && one_in(3) ? value() : "");
      numbers_.push_back(name);
      return text;
    }
    if (one_in(12)) {
      numbers_.push_back(name);
      return fmt::format("| next | 1 | u8:0..1 | {0} | |\n| next | 1 | u8:2..7 | {0}_high | |\n",
                         name);
    }
    if (one_in(12)) {
      return fmt::format(
          "| next | | u8[{1}] | {0}_at | |\n| at 6 × {0}_at + 20 | | {2}[{1}] | {0} | |\n", name,
          operand(), heading());
    }
    const Cells cells = content(index + 1 == row_count_);
    const std::string offset = one_in(6) ? fmt::format("at {} × {} + {}", random_.between(1, 9),
                                                       operand(), random_.between(8, 40))
                                         : "next";
    return fmt::format("| {} | {} | {}{} | {} | |\n", offset, cells.size, cells.type,
                       one_in(5) ? " if " + test() : "", name);
  }

  std::string record() {
    std::string text = fmt::format(
        "\n## R{}\n\n| Offset | Size | Type | Name | Value |\n|---|---|---|---|---|\n", record_);
    if (record_ == 0) text += "| 0 | 4 | raw[4] | magic | \"MADE\" |\n";
    // Every record lies inside the root, and so sees its first number.
    numbers_.assign(record_ > 0 && one_in(4) ? 1 : 0, "f0_0");
    row_count_ = random_.between(record_ == 0 ? 3 : 1, record_ == 0 ? 6 : 4);
    for (std::size_t index = 0; index < row_count_; ++index) text += row(index);
    return text;
  }

  Random& random_;
  std::size_t record_ = 0;
  std::size_t row_count_ = 0;
  std::vector<std::string> numbers_;
  std::string variants_;
  std::size_t variant_count_ = 0;
};

char likely_byte(Random& random) {
  const std::uint64_t kind = random.below(16);
  return static_cast<char>(kind < 6     ? 0
                           : kind < 14  ? random.between(1, 3)
                           : kind == 14 ? 0xFF
                                        : random.below(256));
}

}  // namespace

std::string generate_page(Random& random) {
  return PageMaker(random).run();
}

const Registry* registry_with(std::string_view page) {
  static std::string last_page;
  static std::optional<Registry> registry;
  const std::string name(generated_name);
  if (page != last_page) {
    last_page = page;
    try {
      // Reading the built-in pages each time would take nine tenths of the fuzzer's time.
      registry.emplace(std::vector<PageText>{{name, name + ".md", last_page}},
                       std::vector<const FormatInfo*>(), std::vector<PageText>());
    } catch (const PageError&) {
      return nullptr;
    }
  }
  return registry && registry->find(name) != nullptr ? &*registry : nullptr;
}

fixtures::Blob search_entry(const Registry& registry, Random& random) {
  constexpr std::size_t magic_size = 4;
  constexpr int patience = 60;
  fixtures::Blob bytes = "MADE";
  for (std::uint64_t left = random.between(20, 120); left > 0; --left) bytes += likely_byte(random);
  const Node guide{.format = registry.find(generated_name)};
  for (int attempt = 0; attempt < patience; ++attempt) {
    const Tree tree = decode(registry, "made.bin", as_bytes(bytes), {.guide = &guide});
    if (tree.root.refusals.empty()) break;
    // The cause mostly lies at the place of the refusal, or just before it.
    const std::size_t place =
        std::clamp<std::size_t>(tree.root.refusals.front().offset, magic_size, bytes.size() - 1);
    const std::size_t at =
        place - random.below(std::min<std::size_t>(place - magic_size, random.below(3) * 8) + 1);
    bytes[at] = random.below(2) == 0 ? '\0' : likely_byte(random);
  }
  return bytes;
}

}  // namespace tor::fuzz
