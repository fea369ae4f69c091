// Each feature of the language, as the rows that it adds to a page and the step that writes it.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "tests/fuzz/model.hpp"

namespace tor::fuzz::model {
namespace {

using Kind = NumberType::Form;

const NumberType byte_type{"u8"};

/// Wide enough for any size or offset.
const std::vector<NumberType> wide_types{{"u16", Kind::word, 16},
                                         {"u24be", Kind::word, 24},
                                         {"i32le", Kind::word, 32, true},
                                         {"u40", Kind::word, 40},
                                         {"i48", Kind::word, 48, true},
                                         {"uleb", Kind::uleb, 21},
                                         {"sleb", Kind::sleb, 21, true},
                                         {"vlq", Kind::vlq, 21},
                                         {"decimal[8]", Kind::text, 18},
                                         {"octal[8]", Kind::text, 18, false, 8},
                                         {"hex[8]", Kind::text, 18, false, 16}};

struct Charset {
  std::string suffix;
  std::vector<std::pair<std::string, Blob>> characters;
  Number unit = 1;
};

const std::vector<Charset> charsets{
    {"", {{"a", "a"}, {"b", "b"}, {"é", "\xC3\xA9"}}},
    {" in latin1", {{"a", "a"}, {"é", "\xE9"}, {"ü", "\xFC"}}},
    {" in shift_jis", {{"a", "a"}, {"あ", "\x82\xA0"}, {"表", "\x95\x5C"}}},
    {" in utf16le", {{"a", {'a', 0}}, {"Ā", {0, 1}}, {"😀", {'\x3D', '\xD8', 0, '\xDE'}}}, 2},
    {" in Glyphs",
     {{"a", "\1"}, {"the", "\2\3"}, {"{colour 0}", {'\xFF', '\x82', 0}}, {"{x1F}", "\x1F"}}}};

constexpr std::string_view glyphs_table =
    "\n## Glyphs\n\n| Bytes | Text | Arguments |\n|-|-|-|\n"
    "| 01 | a | |\n| 02 03 | the | |\n| FF 82 | {colour} | 1 |\n";

struct Checksum {
  std::string call;  ///< Up to its last argument.
  NumberType type;
  Number start;
  Number (*add)(Number state, Number byte);
  Number final_xor = 0;
};

const std::vector<Checksum> checksums{
    {"sum8(", byte_type, 0, [](Number sum, Number byte) { return (sum + byte) & 0xFF; }},
    {"xor8(", byte_type, 0, [](Number sum, Number byte) { return sum ^ byte; }},
    {"crc32(",
     {"u32", Kind::word, 32},
     0xFFFFFFFF,
     [](Number crc, Number byte) {
       crc ^= byte;
       for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
       return crc;
     },
     0xFFFFFFFF},
    {"crc(16, 0x1021, 0x1D0F, 0, 0, ",
     {"hex[8]", Kind::text, 16, false, 16},
     0x1D0F,
     [](Number crc, Number byte) {
       crc ^= byte << 8;
       for (int bit = 0; bit < 8; ++bit) crc = crc << 1 ^ (crc >> 15) * 0x11021;
       return crc;
     }}};

Number checksum_of(const Checksum& sum, const Blob& bytes) {
  Number state = sum.start;
  for (const char byte : bytes) state = sum.add(state, static_cast<std::uint8_t>(byte));
  return state ^ sum.final_xor;
}

/// The bytes of a text cell. A few are long, so that a varint grows or a length overflows.
Blob text_bytes(Row& row, Out& out, const std::string& name, const Charset& charset,
                std::size_t least = 0, std::size_t most = 150) {
  const std::uint64_t odds = out.job.is_original ? 16 : 3;
  const auto make = [&](Random& random) {
    std::string text;
    for (auto left = random.between(least, random.below(odds) == 0 ? most : 3); left > 0; --left)
      text += charset.characters[random.below(charset.characters.size())].first;
    return text;
  };
  Blob bytes;
  for (std::string_view text = out.cell(row, name, make).string(); !text.empty();) {
    const auto next = std::ranges::find_if(
        charset.characters, [&](const auto& one) { return text.starts_with(one.first); });
    bytes += next->second;
    text.remove_prefix(next->first.size());
  }
  return bytes;
}

class Composer {
 public:
  explicit Composer(Random& random) : random_(random) {}

  Page run() {
    const bool big = one_in(3);
    const Content root = record(
        [&] {
          add({.type = "raw[4]", .value = "\"MADE\""}, [](Row&, Out& out) { out.bytes += "MADE"; });
          stored(byte_type);
          for (auto left = random_.between(2, 4); left > 0; --left) any_field();
        },
        "Root");
    return {fmt::format("# made\n{}{}{}", big ? "\nByte order: big\n" : "", tables_, glyphs_table),
            [=](Row& row, Out& out) {
              out.big_endian = big;
              root.write(row, out);
            }};
  }

 private:
  using Text = std::string;
  using Body = std::function<void()>;

  struct Cells {
    Text offset;
    Text size;
    Text type;
    Text name;
    Text value;
  };

  struct Content {
    Text type;
    Step write;
    bool needs_size = false;
  };

  struct Expr {
    Text text;
    std::function<Number(Out&)> value;
    bool follows_layout = false;  ///< So it must not steer the layout in turn.
  };

  /// What is known of the record that is being composed.
  struct Scope {
    std::vector<Expr> numbers;
    std::vector<Text> pools{"entry"};
    bool is_compressed = false;  ///< Then nothing in it may rest on the sizes outside.
    int depth = 0;
    Text settings;
    Text rows;
    std::vector<Step> steps;
  };

  bool one_in(std::uint64_t odds) { return random_.below(odds) == 0; }
  Text new_name(char kind = 'f') { return fmt::format("{}{:03}", kind, ++names_); }

  template <class T>
  T pick(const std::vector<T>& all) {
    return all[random_.below(all.size())];
  }

  Text add(Cells cells, const Step& write) {
    if (cells.name.empty()) cells.name = new_name();
    const Text line = fmt::format("| {} | {} | {} | {} | {} |\n", cells.offset, cells.size,
                                  cells.type, cells.name, cells.value);
    scope_.rows += line;
    scope_.steps.emplace_back([=](Row& row, Out& out) {
      if (out.job.is_first_pass) out.job.result.lines.insert(line);
      write(row, out);
    });
    return cells.name;
  }

  /// Adds a step that has no row of its own.
  void then(Step step) { scope_.steps.push_back(std::move(step)); }

  void setting(const Text& line) {
    scope_.settings += line + "\n\n";
    then([=](Row&, Out& out) { out.job.result.lines.insert(line); });
  }

  // Numbers and expressions

  Expr named(const Text& name, bool follows_layout = false) {
    return scope_.numbers.emplace_back(
        Expr{name, [=](Out& out) { return out.job.names.at(name); }, follows_layout});
  }

  Text stored(const NumberType& type, const Text& value = "") {
    const Text name = new_name();
    add({.type = type.word, .name = name, .value = value}, [=](Row& row, Out& out) {
      const auto make = [&](Random& random) {
        const auto span = static_cast<std::uint64_t>(type.most() - type.least()) + 1;
        return random.below(2) == 0 ? static_cast<Number>(random.below(2))
                                    : type.least() + static_cast<Number>(random.below(span));
      };
      out.number(row, name, type, out.cell(row, name, make).integer());
    });
    return named(name).text;
  }

  /// A number with no cell. Some step must derive() it.
  Text derived(const NumberType& type, const Text& value = "", Text name = "") {
    if (name.empty()) name = new_name();
    return add({.type = type.word, .name = name, .value = value},
               [=](Row& row, Out& out) { out.number(row, name, type, row.derived[name]); });
  }

  Text measure() { return named(derived(pick(wide_types)), true).text; }

  Expr expression(bool steers, int depth = 2) {
    if (depth == 0 || one_in(3)) {
      Expr one = pick(scope_.numbers);
      while (steers && one.follows_layout) one = pick(scope_.numbers);
      return one;
    }
    using Operator = std::pair<const char*, Number (*)(Number, Number)>;
    const Operator op = pick<Operator>(
        {{"({} + {} * 3)", [](Number x, Number y) { return x + y * 3; }},
         {"({} ^ ~{})", [](Number x, Number y) { return x ^ ~y; }},
         {"min({}, {})", [](Number x, Number y) { return std::min(x, y); }},
         {"({0} > 1 ? {0} : {1})", [](Number x, Number y) { return x > 1 ? x : y; }},
         {"({} and not {})", [](Number x, Number y) -> Number { return x != 0 && y == 0; }}});
    const Expr a = expression(steers, depth - 1);
    const Expr b = expression(steers, depth - 1);
    return {fmt::format(fmt::runtime(op.first), a.text, b.text),
            [=](Out& out) { return op.second(a.value(out), b.value(out)); },
            a.follows_layout || b.follows_layout};
  }

  Expr masked(Number mask, bool steers = true) {
    const Expr all = expression(steers);
    return {fmt::format("({} & {})", all.text, mask),
            [=](Out& out) { return all.value(out) & mask; }, all.follows_layout};
  }

  void let_field() {
    const Expr expr = expression(false);
    const Text name = new_name();
    add({.type = "let", .name = name, .value = expr.text},
        [=](Row&, Out& out) { out.job.names[name] = expr.value(out); });
    named(name, expr.follows_layout);
  }

  void computed_field() {
    std::vector<Expr> forms{
        masked(255, false), masked(255, false), {"end", [](Out& out) { return out.area->size; }}};
    if (!scope_.is_compressed)
      forms.push_back({"end(root)", [](Out& out) { return out.job.pools.at("entry")->size; }});
    const Expr expr = pick(forms);
    const Text name = derived(wide_types.front(), expr.text);
    then([=](Row& row, Out& out) { out.derive(row, name, expr.value(out)); });
  }

  // Contents

  Content record(const Body& body, Text heading = "") {
    if (heading.empty()) heading = new_name('r');
    Scope outer = std::exchange(
        scope_, Scope{scope_.numbers, scope_.pools, scope_.is_compressed, scope_.depth + 1});
    body();
    const Scope own = std::exchange(scope_, std::move(outer));
    tables_.insert(0, fmt::format("\n## {}\n\n{}| Offset | Size | Type | Name | Value |\n"
                                  "|-|-|-|-|-|\n{}",
                                  heading, own.settings, own.rows));
    return {heading, [steps = own.steps](Row& row, Out& out) {
              const std::pair orders(out.big_endian, out.low_bit_first);
              for (const Step& step : steps) step(row, out);
              std::tie(out.big_endian, out.low_bit_first) = orders;
            }};
  }

  void some_fields() {
    for (auto left = random_.below(3); left > 0; --left) any_field();
  }

  /// It has at least one cell, and one byte.
  Content any_record() {
    return record([&] {
      const bool is_from_data = one_in(6);
      if (!is_from_data && one_in(6)) {
        setting("Byte order: big");
        then([](Row&, Out& out) { out.big_endian = true; });
      }
      const Text first = stored(is_from_data || one_in(2) ? byte_type : pick(wide_types));
      if (is_from_data) {
        setting("Byte order: big if " + first + " & 1");
        then([=](Row&, Out& out) { out.big_endian = (out.job.names.at(first) & 1) != 0; });
        stored(wide_types.front());
      }
      some_fields();
    });
  }

  Content record_with_arguments() {
    const Expr argument = expression(false);
    const Text parameter = new_name();
    const Text width = new_name();
    const Text length = measure();
    const Content inner = record([&] {
      setting("Takes: " + parameter + ", " + width);
      named(parameter, argument.follows_layout);
      const Text name = new_name();
      add({.type = "char[" + width + "]", .name = name}, [=](Row& row, Out& out) {
        const Blob bytes = text_bytes(row, out, name, charsets.front());
        out.derive(row, length, std::ssize(bytes) + 2);
        out.bytes += bytes;
      });
      computed_field();
      some_fields();
    });
    return {fmt::format("{}({}, {} - 2)", inner.type, argument.text, length),
            [=](Row& row, Out& out) {
              out.job.names[parameter] = argument.value(out);
              inner.write(row, out);
            }};
  }

  Content text(const Text& name) {
    const Charset charset = pick(charsets);
    const auto put = [=](Row& row, Out& out) { out.bytes += text_bytes(row, out, name, charset); };
    switch (random_.below(4)) {
      case 0:
        return {"char[]" + charset.suffix, put, true};
      case 1:
        return {"cstr" + charset.suffix, [=](Row& row, Out& out) {
                  put(row, out);
                  out.bytes.append(static_cast<std::size_t>(charset.unit), '\0');
                }};
      case 2:
        return {"char[12]" + charset.suffix, [=](Row& row, Out& out) {
                  const Number start = out.size();
                  out.bytes += text_bytes(row, out, name, charset, 0, 6);
                  out.slack(row, name, start, 12, charset.unit);
                }};
      default:
        const Text length = new_name();
        const bool is_checked = one_in(3);
        derived(one_in(2) ? byte_type : pick(wide_types),
                is_checked ? "check " + length + " < 100" : "", length);
        return {"char[" + length + "]" + charset.suffix, [=](Row& row, Out& out) {
                  const Number start = out.size();
                  put(row, out);
                  out.job.require(!is_checked || out.size() - start < 100, "a check fails");
                  out.derive(row, length, out.size() - start);
                }};
    }
  }

  /// Writes the rows of `item`'s table.
  static Step each_row(const Content& item, std::size_t least, std::size_t most,
                       bool is_array = true) {
    return [=](Row& row, Out& out) {
      Row* const outer = std::exchange(out.parent, &row);
      Number& index = out.job.names["index"];
      const Number outer_index = index;
      std::vector<Row>& rows = out.list(row, item.type, least, most);
      for (std::size_t at = 0; at < rows.size(); ++at) {
        if (is_array) index = static_cast<Number>(at);
        item.write(rows[at], out);
      }
      index = outer_index;
      out.parent = outer;
    };
  }

  static Content counted(const Content& item, const Text& count) {
    return {item.type + '[' + count + ']', [=, rows = each_row(item, 0, 3)](Row& row, Out& out) {
              rows(row, out);
              out.derive(row, count, std::ssize(row.lists.at(item.type).rows));
            }};
  }

  /// One that fills a substream would take the bytes of its own pieces for items.
  Content array(bool may_fill) {
    const std::uint64_t form = random_.below(may_fill ? 5 : 4);
    const Text count = form < 2 ? measure() : "";
    const Text heading = new_name('r');
    const Text last = new_name();
    const Content item = record(
        [&] {
          named("index");
          // It keeps an item from starting with the end mark.
          stored({"u8", Kind::word, 7}, one_in(2) ? "0..127" : "");
          some_fields();
          if (form != 2) return;
          add({.type = "u8", .name = last}, [=](Row& row, Out& out) {
            const bool is_last = &row == &out.parent->lists.at(heading).rows.back();
            row.cells.erase(last);
            out.cell(row, last, [=](Random&) { return is_last ? 1 : 0; });
            out.bytes += is_last ? '\1' : '\0';
          });
        },
        heading);
    if (form < 2) return counted(item, count);
    const Step rows = each_row(item, form == 2 ? 1 : 0, 3);
    if (form == 4) return {heading + "[]", rows, true};
    if (form == 2) return {heading + "[] until " + last + " == 1", rows};
    return {heading + "[] until FF", [=](Row& row, Out& out) {
              rows(row, out);
              out.bytes += '\xFF';
            }};
  }

  Content variant(const Expr& selector, const char* last_case = "other") {
    const Content one = any_record();
    const Content other = any_record();
    const Text heading = new_name('v');
    tables_ += fmt::format(
        "\n## {}\n\n| Case | Type |\n|-|-|\n| 0 | {} |\n| 1..2 | {} |\n| {} | nothing |\n", heading,
        one.type, other.type, last_case);
    return {heading + " by " + selector.text, [=](Row& row, Out& out) {
              const Number choice = selector.value(out);
              if (choice < 3) each_row(choice == 0 ? one : other, 1, 1, false)(row, out);
            }};
  }

  Content any_variant() {
    if (one_in(2)) return variant(masked(3));
    stored({"u8", Kind::word, 2});
    return variant(Expr(scope_.numbers.back()), "3");
  }

  // What any content can be put in

  /// Calls `after` with the bytes that `write` has added.
  static Step watched(const Step& write, const std::function<void(Row&, Out&, Blob)>& after) {
    return [=](Row& row, Out& out) {
      const std::size_t start = out.bytes.size();
      write(row, out);
      after(row, out, out.bytes.substr(start));
    };
  }

  static Step sized(const Step& write, const Text& size) {
    return watched(write, [=](Row& row, Out& out, const Blob& bytes) {
      out.derive(row, size, std::ssize(bytes));
    });
  }

  static Step in_substream(const Text& name, const Step& write) {
    return [=](Row& row, Out& out) { out.bytes += out.substream(row, name, write); };
  }

  Content transformed(const Text& name, const Content& inner, bool compresses) {
    const bool xors = !compresses || one_in(3);
    const bool rotates = !compresses && one_in(2);
    const Expr key = masked(255);
    const Text plain_size = compresses && one_in(2) ? measure() : "";
    const Checksum sum = pick(checksums);
    const Text plain_sum = one_in(3) ? derived(sum.type, sum.call + "plain(" + name + "))") : "";
    // If the field is absent, that is the checksum of no bytes.
    then([=](Row& row, Out& out) {
      if (out.job.is_first_pass) row.derived[plain_sum] = checksum_of(sum, "");
    });
    Text type = inner.type + (xors ? " via xor(" + key.text + ")" : "");
    if (rotates) type += " via rotate(3)";
    if (compresses) type += plain_size.empty() ? " via zlib" : " via zlib[" + plain_size + "]";
    return {type,
            [=](Row& row, Out& out) {
              const Number mask = xors ? key.value(out) : 0;
              Blob bytes = out.substream(row, name, inner.write);
              out.derive(row, plain_size, plain_size.empty() ? 0 : std::ssize(bytes));
              out.derive(row, plain_sum, plain_sum.empty() ? 0 : checksum_of(sum, bytes));
              if (compresses) bytes = out.zlib(row, name, bytes);
              for (const char byte : bytes) {
                const int own = static_cast<std::uint8_t>(byte);
                out.bytes += static_cast<char>((rotates ? own >> 3 | own << 5 : own) ^ mask);
              }
            },
            xors};
  }

  /// Any content, which may at once be a substream, have a size, be a piece and be absent.
  void composite_field() {
    const bool is_leaf = scope_.depth > 3 || names_ > 60;
    const bool has_transform = one_in(4);
    const bool compresses = has_transform && one_in(2);
    const bool is_substream = !has_transform && !is_leaf && one_in(5);
    Cells cells{.name = new_name()};

    const std::vector<Expr> numbers = scope_.numbers;
    const std::vector<Text> pools = scope_.pools;
    const bool was_compressed = scope_.is_compressed;
    if (compresses) {
      std::erase_if(scope_.numbers, [](const Expr& one) { return one.follows_layout; });
      scope_.pools.clear();
      scope_.is_compressed = true;
    }
    const std::uint64_t form = is_leaf ? 0 : random_.below(8);
    Content content = form < 2    ? text(cells.name)
                      : form < 5  ? array(!has_transform && !is_substream)
                      : form == 5 ? any_record()
                      : form == 6 ? any_variant()
                                  : record_with_arguments();
    if (compresses) scope_.numbers = numbers;
    scope_.pools = pools;
    scope_.is_compressed = was_compressed;

    if (has_transform) content = transformed(cells.name, content, compresses);
    if (is_substream)
      content = {"substream " + content.type, in_substream(cells.name, content.write), true};
    Step write = content.write;
    if (content.needs_size || one_in(5)) write = sized(write, cells.size = new_name());
    const bool is_piece = one_in(3);
    const bool size_is_later = is_piece && one_in(3);
    if (!cells.size.empty() && !size_is_later) derived(pick(wide_types), "", cells.size);
    if (is_piece) write = as_piece(cells, write);
    if (one_in(4)) any_field();
    cells.type = content.type;
    if (one_in(6)) {
      const Expr test = masked(1);
      cells.type += " if " + test.text;
      write = [=](Row& row, Out& out) {
        if (test.value(out) != 0) write(row, out);
      };
    }
    add(cells, write);
    if (cells.size.empty() || !size_is_later) return;
    derived(pick(wide_types), "", cells.size);
    then([](Row&, Out& out) { out.job.result.lines.insert("a later field"); });
  }

  Step as_piece(Cells& cells, const Step& write) {
    const Text start = measure();
    const Text pool = !scope_.pools.empty() && one_in(2) ? scope_.pools.back() : "";
    const Number alignment = one_in(3) ? 4 : 1;
    cells.offset = fmt::format("at {}{}{}", start, pool.empty() ? "" : " in " + pool,
                               alignment > 1 ? ", aligned 4" : "");
    return [=, name = cells.name](Row& row, Out& out) {
      Area& area = pool.empty() ? *out.area : *out.job.pools.at(pool);
      out.derive(row, start, out.add_piece(row, name, area, alignment, false, write));
    };
  }

  // Groups of fields

  /// Adds the pool, whose name the fields of `before` and `after` can use.
  void pool_around(const Text& name, const Body& before, const Body& after) {
    then([=](Row& row, Out& out) { out.job.pools[name] = &row.areas[name]; });
    before();
    const Text size = measure();
    add({.size = size, .type = "substream", .name = name},
        sized(in_substream(name, [](Row&, Out&) {}), size));
    after();
  }

  void pool() {
    scope_.pools.push_back(new_name());
    const auto users = [&] {
      composite_field();
      if (one_in(2)) composite_field();
    };
    pool_around(Text(scope_.pools.back()), users, users);
    scope_.pools.pop_back();
  }

  void pieces_to_next() {
    const Text pool = new_name();
    const auto user = [&] {
      const Text count = measure();
      const Content items =
          counted(record([&] {
                    const Text start = measure();
                    const Text name = new_name();
                    const Step put = [=](Row& row, Out& out) {
                      out.bytes += text_bytes(row, out, name, charsets[1], 1);
                    };
                    add({"at " + start + " in " + pool, "to next", "char[] in latin1", name},
                        [=](Row& row, Out& out) {
                          Area& area = *out.job.pools.at(pool);
                          out.derive(row, start, out.add_piece(row, name, area, 1, true, put));
                        });
                  }),
                  count);
      add({.type = items.type}, items.write);
    };
    const Body nothing = [] {};
    one_in(2) ? pool_around(pool, user, nothing) : pool_around(pool, nothing, user);
  }

  /// Heads give the lengths of bodies, and a fold goes over those.
  void heads_and_bodies() {
    const Text count = measure();
    const Text heads = new_name();
    const Text length = new_name();
    const bool sums = one_in(2);
    const Text total =
        derived(pick(wide_types), fmt::format("{}({}.{})", sums ? "sum" : "max", heads, length));
    const Content head = record([&] {
      derived(pick(wide_types), "", length);
      stored(byte_type);
    });
    const Content all_heads = counted(head, count);
    add({.type = all_heads.type, .name = heads}, all_heads.write);
    some_fields();
    const Content body = record([&] {
      const Content inner = any_record();
      add({.size = heads + "[index]." + length, .type = inner.type},
          watched(inner.write, [=](Row&, Out& out, const Blob& bytes) {
            const auto index = static_cast<std::size_t>(out.job.names.at("index"));
            out.derive(out.parent->lists.at(head.type).rows[index], length, std::ssize(bytes));
          }));
    });
    add({.type = body.type + '[' + count + ']'}, [=](Row& row, Out& out) {
      std::vector<Row>& rows = row.lists.at(head.type).rows;
      each_row(body, rows.size(), rows.size())(row, out);
      Number folded = 0;
      for (Row& one : rows)
        folded = sums ? folded + one.derived[length] : std::max(folded, one.derived[length]);
      out.derive(row, total, folded);
    });
  }

  /// Arrays of numbers that give the offset and the size of each item of another array.
  void parallel_arrays() {
    const Text count = measure();
    const Text heading = new_name('r');
    const auto numbers = [&] {
      const NumberType& type = wide_types[random_.below(5)];  // Only words become columns.
      const Text name = new_name();
      return add({.type = type.word + '[' + count + ']', .name = name}, [=](Row& row, Out& out) {
        for (Row& one : out.list(row, heading, 0, 3))
          out.number(one, name, type, one.derived[name]);
      });
    };
    const Text starts = numbers();
    const Text sizes = numbers();
    some_fields();
    const Text name = new_name();
    const Content item = record(
        [&] {
          const Content inner = any_record();
          const Step put = sized(inner.write, sizes);
          add({"at " + starts + "[index]", sizes + "[index]", inner.type, name},
              [=](Row& row, Out& out) {
                out.derive(row, starts, out.add_piece(row, name, *out.area, 1, false, put));
              });
        },
        heading);
    const Content items = counted(item, count);
    add({.type = items.type}, items.write);
  }

  /// Fields that give the size and the offset of another, before or after it.
  void described() {
    const Text name = new_name();
    const Text size = derived(pick(wide_types), "size(" + name + ")");
    const Text start = new_name();
    const Content inner = any_record();
    then([=](Row& row, Out& out) { out.derive(row, start, out.here()); });
    add({.type = inner.type, .name = name}, sized(inner.write, size));
    derived(pick(wide_types), "offset(" + name + ")", start);
  }

  void checksummed() {
    const Checksum sum = pick(checksums);
    const Text name = new_name();
    const Text last = new_name();
    const std::uint64_t place = random_.below(3);  // Before, among or after what it covers.
    const Text first = new_name();
    const Text value = sum.call + first + ".." + last + ")";
    const auto mark = [&](const Text& what) {
      then([=](Row& row, Out& out) { out.derive(row, name + what, out.size()); });
    };
    const auto own_field = [&] {
      mark(" own");
      derived(sum.type, value, name);
      mark(" own end");
    };
    const auto covered = [&](const Text& field) {
      const Content inner = any_record();
      add({.type = inner.type, .name = field}, inner.write);
    };
    if (place == 0) own_field();
    mark(" start");
    covered(first);
    if (place == 1) own_field();
    covered(last);
    then([=](Row& row, Out& out) {
      const auto at = [&](const Text& what) {
        return static_cast<std::size_t>(row.derived[name + what]);
      };
      Blob bytes = out.bytes;
      if (place == 1) std::fill(&bytes[at(" own")], &bytes[at(" own end")], '\0');
      out.derive(row, name, checksum_of(sum, bytes.substr(at(" start"))));
    });
    if (place == 2) own_field();
  }

  void bit_stream() {
    const auto bits = [&](std::uint64_t least, std::uint64_t most) {
      const auto count = static_cast<int>(random_.between(least, most));
      return NumberType{fmt::format("b{}", count), Kind::bits, count};
    };
    const Content inner = record([&] {
      const bool is_little = one_in(2);
      setting(is_little ? "Bit order: little" : "Bit order: big");
      then([=](Row&, Out& out) { out.low_bit_first = is_little; });
      const Text count = derived(bits(2, 11));
      const Content items = counted(record([&] { stored(bits(1, 13)); }), count);
      add({.type = items.type}, items.write);
      const Text last = stored(bits(1, 40));
      then([=](Row& row, Out& out) {
        const int spare = out.spare_bits;
        const Number junk = out.oddity(row, last + " junk", 4);
        out.bits(out.original(row, last + " spare", spare) == spare ? junk : 0, spare);
      });
      stored(byte_type);
    });
    add({.type = inner.type}, inner.write);
  }

  void viewed() {
    const Text view = add({.offset = "peek", .type = "u8"}, [](Row&, Out&) {});
    const Text owner = stored(byte_type);
    const Expr seen{"(" + view + " & 3)", [=](Out& out) { return out.job.names.at(owner) & 3; }};
    const bool chooses = one_in(2);
    const Content inner = chooses ? variant(seen) : any_record();
    add({.type = chooses ? inner.type : inner.type + " if " + seen.text}, [=](Row& row, Out& out) {
      if (chooses || seen.value(out) != 0) inner.write(row, out);
    });
  }

  void box_with_slack() {
    const Text size = one_in(3) ? "" : measure();
    const Content box = record([&] {
      const Text name = new_name();
      then([=](Row& row, Out& out) { out.derive(row, name, out.size()); });
      stored(byte_type);
      any_field();
      add({.type = "slack", .name = name}, [=](Row& row, Out& out) {
        const Number used = out.size() - row.derived[name];
        // A box that had no slack follows its content.
        const Number spare = out.oddity(row, name, 5);
        const Number before = out.original(row, name + " size", spare == 0 ? 0 : used + spare);
        out.slack(row, name, row.derived[name], size.empty() ? 90 : std::max(used, before), 0);
      });
    });
    add({.size = size.empty() ? "90" : size, .type = box.type},
        size.empty() ? box.write : sized(box.write, size));
  }

  void pad() {
    const Text name = new_name();
    const bool has_spaces = one_in(2);
    add({.type = has_spaces ? "pad 4 with 20" : "pad 4", .name = name}, [=](Row& row, Out& out) {
      const Number count = -out.here() & 3;
      const bool has_junk =
          out.original(row, name, count) == count && out.oddity(row, name + " junk", 3) == 1;
      out.bytes.append(static_cast<std::size_t>(count), has_junk     ? '\xCC'
                                                        : has_spaces ? ' '
                                                                     : '\0');
      if (out.piece != nullptr) out.piece->is_tight = false;
    });
  }

  /// Text whose end is given as a place, and not as a length.
  void text_up_to_a_place() {
    const Text name = new_name();
    const Step put = [=](Row& row, Out& out) {
      out.bytes += text_bytes(row, out, name, charsets.front());
    };
    if (one_in(2)) {
      const Text stop = measure();
      add({.type = "char[" + stop + " - here]", .name = name}, put);
      return then([=](Row& row, Out& out) { out.derive(row, stop, out.here()); });
    }
    const Text size = measure();
    const Content inner = record([&] {
      some_fields();
      add({.size = "rest - 2", .type = "char[]", .name = name}, put);
      stored(wide_types.front());
    });
    add({.size = size, .type = inner.type}, sized(inner.write, size));
  }

  /// A substream that is read from its end.
  void footer() {
    const Text size = measure();
    const Text name = new_name();
    const Text length = new_name();
    const Content inner = record([&] {
      add({.offset = "at end - 2", .type = "u16", .name = length}, [](Row&, Out&) {});
      add({.type = "char[" + length + "]", .name = name}, [=](Row& row, Out& out) {
        out.bytes += text_bytes(row, out, name, charsets.front());
        out.number(row, length, wide_types.front(), out.size());
      });
    });
    add({.size = size, .type = "substream " + inner.type},
        sized(in_substream(name, inner.write), size));
  }

  void any_field() {
    using Feature = void (Composer::*)();
    if (one_in(8)) return void(stored(pick(wide_types)));
    if (one_in(3)) return composite_field();
    std::vector<Feature> features{&Composer::let_field, &Composer::computed_field, &Composer::pad};
    if (scope_.depth < 4 && names_ < 50) {
      features.insert(features.end(),
                      {&Composer::pool, &Composer::pieces_to_next, &Composer::heads_and_bodies,
                       &Composer::checksummed, &Composer::bit_stream, &Composer::viewed,
                       &Composer::box_with_slack, &Composer::parallel_arrays, &Composer::described,
                       &Composer::footer, &Composer::text_up_to_a_place});
    }
    (this->*pick(features))();
  }

  Random& random_;
  Scope scope_;
  Text tables_;
  int names_ = 0;
};

}  // namespace

Page compose_page(Random& random) {
  return Composer(random).run();
}

}  // namespace tor::fuzz::model
